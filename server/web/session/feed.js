// What the player has just been told.
import { joined } from "../text/grammar.js";
import { changed } from "./state.js";

/** A later line on the same topic replaces it, which merges comings and goings. @typedef {{text: string, topic: string}} News */

const TIME_TO_READ_MS = 5000;
const LINES_SHOWN = 3;

export const feed = {
	lines: /** @type {(News & {at: number})[]} */ ([]),
	/** For a screen reader, and for whoever has a dialog open. Drawing takes it away. */
	unspoken: "",
};

/** Lines that are too new to have been read stay above these. @param {News[]} news */
export function tell(news) {
	const at = performance.now();
	const fresh = news.filter(({ text }) => text).map((line) => ({ ...line, at }));
	if (!fresh.length) return;
	const outdated = ["reply", ...fresh.map(({ topic }) => topic)];
	const unread = feed.lines.filter((line) => at - line.at < TIME_TO_READ_MS && !outdated.includes(line.topic));
	feed.lines = [...unread, ...fresh].slice(-LINES_SHOWN);
	speak(joined(fresh.map(({ text }) => text)));
}

/** The answer to something that the player did. Any later news replaces it. @param {string} text */
export const say = (text) => tell([{ text, topic: "reply" }]);

/** An answer, or an instruction, has had its day once the player does the next thing. */
export function forgetReply() {
	if (!feed.lines.some(({ topic }) => topic === "reply")) return;
	feed.lines = feed.lines.filter(({ topic }) => topic !== "reply");
	changed();
}

/** For what has a place of its own on the page. @param {string} text */
export function speak(text) {
	feed.unspoken = joined([feed.unspoken, text]);
	changed();
}

export function clearFeed() {
	feed.lines = [];
}
