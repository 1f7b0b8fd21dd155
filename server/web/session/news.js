// The news: the lines that the player has just been told, and which of them a new snapshot brings.
/** @import {State, TableEvent} from "../protocol.js" */
import { offerKey, playerAfter } from "../snapshot.js";
import * as events from "../text/events.js";
import { joined } from "../text/grammar.js";
import { introduction, who } from "../text/table.js";
import { changed } from "./state.js";

/** A later line on the same topic replaces it, which merges comings and goings. @typedef {{text: string, topic: string}} News */

const TIME_TO_READ_MS = 5000;
const LINES_SHOWN = 3;

export const news = {
	lines: /** @type {(News & {at: number})[]} */ ([]),
	/** For a screen reader, and for whoever has a dialog open. Drawing takes it away. */
	unspoken: "",
};

/** Lines that are too new to have been read stay above these. @param {News[]} lines */
export function tell(lines) {
	const at = performance.now();
	const fresh = lines.filter(({ text }) => text).map((line) => ({ ...line, at }));
	if (!fresh.length) return;
	const outdated = ["reply", ...fresh.map(({ topic }) => topic)];
	const unread = news.lines.filter((line) => at - line.at < TIME_TO_READ_MS && !outdated.includes(line.topic));
	news.lines = [...unread, ...fresh].slice(-LINES_SHOWN);
	speak(joined(fresh.map(({ text }) => text)));
}

/** The answer to something that the player did. Any later news replaces it. @param {string} text */
export const say = (text) => tell([{ text, topic: "reply" }]);

/** For when the player does the next thing. */
export function forgetReply() {
	if (!news.lines.some(({ topic }) => topic === "reply")) return;
	news.lines = news.lines.filter(({ topic }) => topic !== "reply");
	changed();
}

/** For what has a place of its own on the page. @param {string} text */
export function speak(text) {
	news.unspoken = joined([news.unspoken, text]);
	changed();
}

export function clearNews() {
	news.lines = [];
}

const PRESENCE = ["left", "returned", "went_elsewhere"];
const BOARD = ["dropped", "undone", "round_began"];
const MISSED_MOVES_TOLD = 2;

/** Who the newcomer is, and that their coming ended an offer. @param {State} state @returns {News[]} */
export function onArrival(state) {
	const last = state.events.findLast(({ kind }) => ![...PRESENCE, "renamed", "watchers"].includes(kind));
	const endedAnOffer = last?.kind === "offer_closed" && last.outcome === "lapsed" && last.who?.you;
	return [...(endedAnOffer ? [stated(state, last)] : []), ...introduced(state)];
}

/** @param {State | undefined} before @param {State} now */
const lastSeen = (before, now) => (before?.run === now.run && before.events.at(-1)?.seq) || 0;

/** @param {State | undefined} before @param {State} now */
export const unseenEvents = (before, now) => now.events.filter(({ seq }) => seq > lastSeen(before, now));

/** @param {State} before @param {State} now @returns {News[]} */
export function between(before, now) {
	const unseen = unseenEvents(before, now);
	const isWholeStory = before.run === now.run && (!unseen.length || unseen[0].seq === lastSeen(before, now) + 1);
	// What came before an offer would read as its outcome.
	const lastOffer = unseen.findLastIndex(({ kind }) => kind === "offered");
	const told = unseen.slice(lastOffer + 1).map((event) => stated(now, event));
	const lines = isWholeStory ? merged(told) : [...offerGone(before, now, unseen), ...boardChanges(before, now)];
	return Boolean(before.you) === Boolean(now.you) ? lines : [...lines, ...introduced(now)];
}

/** A watcher has a lasting note instead. @param {State} state @returns {News[]} */
const introduced = (state) => (state.you ? [{ text: introduction(state), topic: "board" }] : []);

/** @param {State} state @param {TableEvent} event @returns {News} */
function stated(state, event) {
	let topic = `${event.kind}`;
	if (BOARD.includes(event.kind)) topic = "board";
	if (PRESENCE.includes(event.kind) || event.kind === "sat_down") topic = `presence ${event.who?.seat}`;
	return { text: events.sentence(state, event), topic };
}

/** Of one person's comings and goings, and of the watchers', only the last is news. @param {News[]} lines */
function merged(lines) {
	const isRestless = (/** @type {string} */ topic) => topic.startsWith("presence") || topic === "watchers";
	return lines.filter(
		(line) => !isRestless(line.topic) || line === lines.findLast(({ topic }) => topic === line.topic),
	);
}

// The rest is for where events are missing: the host has restarted, or more has happened than a snapshot holds.

/** @param {State} before @param {State} now @param {TableEvent[]} unseen @returns {News[]} */
function offerGone(before, now, unseen) {
	if (!before.offer || offerKey(before) === offerKey(now)) return [];
	if (before.run !== now.run) return [{ text: events.OFFER_LOST_TO_RESTART, topic: "offer_closed" }];
	const closing = unseen.find((event) => event.kind === "offer_closed" && event.offer.id === before.offer?.id);
	return [closing ? stated(now, closing) : { text: events.OFFER_GONE, topic: "offer_closed" }];
}

/** @param {State} before @param {State} now @returns {News[]} */
function boardChanges(before, now) {
	const changes = [];
	let kept = 0;
	if (before.round === now.round) {
		while (kept < now.moves.length && before.moves[kept] === now.moves[kept]) kept++;
		if (kept < before.moves.length) changes.push(events.undone(before.moves.length - kept));
	} else {
		changes.push(events.roundBegan(now.round, before.you !== now.you));
	}
	for (let move = Math.max(kept, now.moves.length - MISSED_MOVES_TOLD); move < now.moves.length; move++) {
		changes.push(events.dropped(who(now, playerAfter(move)), now.moves[move]));
	}
	return changes.map((text) => ({ text, topic: "board" }));
}
