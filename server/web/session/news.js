// Picks what to tell the player about a new snapshot.
/** @import {State, TableEvent} from "../protocol.js" */
/** @import {News} from "./feed.js" */
import { offerKey, playerAfter } from "../snapshot.js";
import * as events from "../text/events.js";
import { introduction, who } from "../text/table.js";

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
	const sinceOffer = unseen.slice(
		Math.max(
			0,
			unseen.findLastIndex(({ kind }) => kind === "offered"),
		),
	);
	const told = sinceOffer.map((event) => stated(now, event));
	const news = isWholeStory ? merged(told) : [...offerGone(before, now, unseen), ...boardChanges(before, now)];
	return Boolean(before.you) === Boolean(now.you) ? news : [...news, ...introduced(now)];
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

/** Of one person's comings and goings, and of the watchers', only the last is news. @param {News[]} news */
function merged(news) {
	const isRestless = (/** @type {string} */ topic) => topic.startsWith("presence") || topic === "watchers";
	return news.filter((line) => !isRestless(line.topic) || line === news.findLast(({ topic }) => topic === line.topic));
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
