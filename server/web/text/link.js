// Sentences about the connection and this browser.
import { joined } from "./grammar.js";

export const CONNECTED_AGAIN = "Connected again.";
export const NOT_CONNECTED = "Not while reconnecting. Nothing was sent.";
export const HOST_SILENT = "The clocks are paused: the host is not heard.";

export const STORAGE = {
	blocked: "This browser blocks storage. You can play, but once this tab is closed you must ask for your seat.",
	full: "This browser's storage is full. You can play, and the host keeps the rounds that do not fit.",
};

/** A headline, and what to make of it. */
export const LINK = {
	connecting: { headline: "Connecting…", note: "" },
	lost: { headline: "Reconnecting…", note: "The host does not answer. The game is saved there." },
	blocked: {
		headline: "No connection.",
		note: "The page loads, but this browser opens no connection to the game. Reload it, allow the browser to use the local network, turn off a VPN or iCloud Private Relay, or try another browser.",
	},
	replaced: {
		headline: "Playing somewhere else.",
		note: "Your seat was resumed in another tab, or on another device.",
	},
	removed: {
		headline: "You were sent away.",
		note: "The host's owner has removed you, or another device of yours has forgotten this one.",
	},
	other_host: {
		headline: "This is another host.",
		note: "A different host now has this address. Your game stays at the old one, and goes on when that is back.",
	},
};

const TRY_LOCAL_NAME =
	"The page loads, but this browser opens no connection to the game. Some versions of Safari connect only to the host's name.";

/** @param {keyof typeof LINK} link @param {string} localName */
export const trouble = (link, localName) =>
	link === "blocked" && localName ? { ...LINK.blocked, note: TRY_LOCAL_NAME } : LINK[link];

/** @param {string} headline */
export const title = (headline) => joined([headline, "Four in a Row"], " · ");
