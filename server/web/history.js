// The rounds that were finished in this browser, the newest first.
/** @import {Cell, State, Step} from "./protocol.js" */
import { button, byId, listItem, make, showDialog } from "./dom.js";
import { showReplay } from "./replay.js";
import { read, write } from "./saved.js";
import { host } from "./seat.js";
import { isOver, request, session } from "./session.js";
import { name } from "./words.js";

/**
 * @typedef {{id: string, date: number, names: string[], result: string, moves: string, winning: Cell[],
 *   steps?: Step[]}} Round
 */

const ROUNDS_KEPT = 200;
const NAME_LENGTH = 32;

/** @returns {Round[]} */
function savedRounds() {
	try {
		return JSON.parse(read("history")).filter((/** @type {Round} */ round) => round?.names && round.winning);
	} catch {
		return [];
	}
}

/** @param {State} state @returns {Round} */
export function roundOf(state) {
	const { table, round, moves, winning, winner } = state;
	const how = winner && state.result?.reason === "resigned" ? `, ${name(state, 3 - winner)} resigned` : "";
	const result = winner ? `${name(state, winner)} won${how}` : "draw";
	const names = [name(state, 1), name(state, 2)];
	return { id: `${host} ${table} ${round}`, date: Date.now(), names, result, moves, winning };
}

/** A round that finished twice counts as it finished last; one seen again keeps its date. @param {Round} round */
export function record(round) {
	const rounds = savedRounds();
	const seen = rounds.find(
		({ id, moves, result }) => id === round.id && moves === round.moves && result === round.result,
	);
	if (seen && !round.steps) return;
	if (seen) seen.steps = round.steps;
	const kept = seen ? rounds : [round, ...rounds.filter(({ id }) => id !== round.id)];
	write("history", JSON.stringify(kept.slice(0, ROUNDS_KEPT)));
}

/** The host reviews a past round only between rounds, or that would be a hint. @param {Round} round */
function replay(round) {
	showReplay(round);
	const { link, state } = session;
	const names = round.names.map((player) => [...player].slice(0, NAME_LENGTH).join(""));
	const isBetweenRounds = link === "up" && state && (isOver(state) || !state.moves);
	if (!round.steps && isBetweenRounds) request("review_moves", { moves: round.moves, names });
}

export function showHistory() {
	const items = savedRounds().map((round) => {
		const date = new Date(round.date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
		return listItem(
			`${round.names.join(" v ")}: ${round.result}`,
			date,
			button("Replay", () => replay(round)),
		);
	});
	byId("rounds").replaceChildren(...(items.length ? items : [make("li", "", "No round has finished yet.")]));
	showDialog("history");
}
