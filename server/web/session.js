// The table as this tab knows it, and the way to ask the host for something.
/** @import {Hint, Progress, State, Table} from "./protocol.js" */
import { announce } from "./dom.js";
import { send } from "./link.js";

export const session = {
	state: /** @type {State | null} */ (null),
	link: /** @type {"connecting" | "up" | "lost" | "replaced"} */ ("connecting"),
	hint: /** @type {Hint | null} */ (null),
	thinking: /** @type {Progress | null} */ (null),
	tables: /** @type {Table[]} */ ([]),
	/** A drop is on its way, so a second tap means nothing. */
	dropping: false,
	/** This watcher has asked for a seat. */
	claiming: false,
	/** The offer that this player last answered. */
	answered: 0,
};

export const isMyTurn = () => session.link === "up" && session.state?.you === (session.state?.turn ?? 0);

/** @param {State} state */
export const isOver = (state) => state.status === "won" || state.status === "drawn";

/** @param {State} state */
export const isMyOffer = ({ offer, you }) => (offer?.kind === "seat" ? !you && session.claiming : offer?.by === you);

/** @param {State} state */
export const hasCompany = ({ you, players }) => Boolean(you && players[2 - you]?.online);

/** Says whether it was sent. @param {string} type */
export function request(type, fields = {}) {
	const sent = session.link === "up" && send({ type, rev: session.state?.rev, ...fields });
	if (!sent) announce("Not connected. Nothing was sent.");
	return sent;
}

/** @param {number} column */
export function drop(column) {
	const { state, link, dropping } = session;
	if (dropping) return;
	if (link === "up" && state?.turn && state.you && !isMyTurn()) announce("It is not your turn.");
	else session.dropping = request("drop", { column });
}
