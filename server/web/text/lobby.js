// Sentences about other tables, other players of this browser, and invitations.
/** @import {Level, Suggestion, Table} from "../protocol.js" */
import { count, isolate, joined } from "./grammar.js";
import { absence, names } from "./table.js";

export const NO_OTHER_GAME = "You have no other game to go back to. The list of tables has them all.";
export const NO_SEAT_TO_ASK_FOR = "There is no seat here that you can ask for now.";
export const NO_TABLES = "Nobody is playing here yet.";
export const BAD_TABLE_IN_LINK = "The table in that link has no valid name, so the host picked one.";
export const DEVICES_FORGOTTEN = "Your other devices are forgotten.";

const NAME_CHARACTERS = 32;

/** What is plainly wrong with the name of a player or a table. The host judges the rest. @param {string} typed */
export function nameProblem(typed) {
	const { length } = [...typed.trim()];
	if (!/[^\s\p{Cf}\p{M}]/u.test(typed)) return "Type a name: it needs a letter, a digit or a sign.";
	if (length > NAME_CHARACTERS) return `That name has ${length} characters, and ${NAME_CHARACTERS} is the most.`;
	return /[\p{Cc}\u2028-\u202e\u2066-\u2069]/u.test(typed.trim()) ? "That name has a control character in it." : "";
}

/** @type {{level: Level, name: string, about: string}[]} */
export const LEVELS = [
	{ level: "auto", name: "Auto", about: "Follows you, for an even game" },
	{ level: 0, name: "Starter", about: "Overlooks nearly everything" },
	{ level: 1, name: "Beginner", about: "Overlooks some of your fours" },
	{ level: 2, name: "Casual", about: "Always blocks, but falls for traps" },
	{ level: 3, name: "Club", about: "Sees double threats coming" },
	{ level: 4, name: "Expert", about: "Looks five moves ahead" },
	{ level: 5, name: "Perfect", about: "Never makes a mistake" },
];

export const TABLE_BUTTONS = { resume: "Resume", watch: "Watch", join: "Join", here: "You are here" };

/** Who sits at a table. @param {Table} table */
export function tablePlayers(table) {
	const seated = table.players.flatMap((seat, index) =>
		seat ? [joined([names(table)[index], absence(seat) && `(${absence(seat)})`])] : [],
	);
	return seated.join(" v ");
}

/** The score, and how far they are. @param {Table} table */
export function tableProgress({ players, status, draws, watchers }) {
	const isSomeoneThere = players.some((seat) => seat?.online);
	const waiting = isSomeoneThere ? "waiting for an opponent" : "a seat is free";
	const progress = { waiting, playing: "under way", won: "finished", drawn: "finished" }[status];
	const score = status !== "waiting" && players.map((seat) => seat?.wins).join("–");
	return joined([score, draws && count(draws, "draw"), progress, watchers && `${watchers} watching`], " · ");
}

/** Who waits, if that is why the host suggests it. @param {Suggestion} suggestion */
export function whySuggested(suggestion) {
	if (suggestion.kind === "play_waiting") return `${isolate(suggestion.name)} is waiting for an opponent.`;
	return suggestion.kind === "your_game" && suggestion.waiting
		? `${isolate(suggestion.opponent)} is waiting for you.`
		: "";
}

/** @param {string} player */
export const playAs = (player) => `Play as ${isolate(player)}`;

/** @param {string} player */
export const renamed = (player) => `You are now called ${isolate(player)}.`;

export const INVITATION = {
	codeNeeded:
		"This host is private, and this page does not have its code. Your friend also needs the code on the host's screen.",
	loopback: "This address works only on this machine. The host's screen shows the one for others.",
	withCode: (/** @type {string} */ code) => `Both carry the code, ${code}.`,
};

export const COPY = {
	ready: "Copy",
	done: "Copied",
	failed: "This browser will not copy it. It is selected: copy it by hand.",
};
