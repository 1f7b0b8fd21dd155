// What this tab knows. Whoever changes it calls `changed`, and the page is drawn again.
/** @import {Hello, Hint, Refusal, State, Table} from "../protocol.js" */
/** @import {Break} from "../link.js" */
/** @import {Question} from "../text/questions.js" */

/**
 * One table as this tab sees it. It is replaced whole when the table changes.
 * @typedef {object} TableView
 * @property {State} state
 * @property {number} stateAt When the state came, for the clocks.
 * @property {number | null} silentSince When the host was last heard, if it has fallen silent under a running clock.
 * @property {number} offerAt When the open offer came.
 * @property {boolean} foundOver The round had ended before we came.
 * @property {{is: "none"} | {is: "thinking"} | {is: "given"} & Hint} hint
 * @property {number | null} aim The column that a second tap would drop in.
 * @property {Map<number, number | null>} pointers The column that each other player points at.
 * @property {Map<number, {reaction: string}>} reactions What each player has just said.
 */

/** It is about the round with that number, if it has one. @typedef {{question: Question, round: number | null, then: () => void}} Confirmation */

/** A drop that the host has not answered. `moves` end with it. @typedef {{column: number, game: string, round: number, moves: string, isLate: boolean}} SentDisc */

export const session = {
	/** It is `up` from the answer to our join. */
	link: /** @type {"connecting" | "up" | "other_host" | Break} */ ("connecting"),
	hello: /** @type {Hello | null} */ (null),
	view: /** @type {TableView | null} */ (null),
	/** Set while we cannot join without the player's help. */
	welcome: /** @type {{refusal: Refusal | null} | null} */ (null),
	confirmation: /** @type {Confirmation | null} */ (null),
	sentDisc: /** @type {SentDisc | null} */ (null),
	/** Another name of the host, to try where no socket opens. */
	localName: "",
	/** Null until the host has sent the list that we follow. */
	tables: /** @type {Table[] | null} */ (null),
};

/** @param {State} state @returns {TableView} */
export function newView(state) {
	const now = performance.now();
	return {
		state,
		stateAt: now,
		silentSince: null,
		offerAt: now,
		foundOver: true,
		hint: { is: "none" },
		aim: null,
		pointers: new Map(),
		reactions: new Map(),
	};
}

/** The state, while there is a host to act on it. */
export const liveState = () => (session.link === "up" ? session.view?.state : undefined);

/** Whether the host would take that type of request now. @param {string} type */
export const can = (type) => Boolean(liveState()?.can.includes(type));

/** @type {(() => void)[]} */
const listeners = [];
let isDue = false;

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

export function changed() {
	if (isDue) return;
	isDue = true;
	queueMicrotask(() => {
		isDue = false;
		for (const listener of listeners) listener();
	});
}
