// Each player's history: one record for each result, under its id.
/** @import {Cell, Result, State, Step} from "../protocol.js" */
import { isOver, PLAYERS } from "../snapshot.js";
import { playerOfThisTab } from "./players.js";
import { readRecord, readRecords, writeRecord } from "./saved.js";

/**
 * What a review needs of a round. Pairs have Player 1's part first.
 * @typedef {object} Round
 * @property {string[]} names
 * @property {string} moves
 * @property {Cell[]} winning
 * @property {number | null} winner
 * @property {Result["reason"]} reason
 * @property {number} [computer] Its side, if it played.
 * @property {boolean} [swapped] Known only where this browser saw the round.
 */
/**
 * @typedef {object} Particulars
 * @property {string} id
 * @property {number} finishes Of two records with one id, the higher count is the later.
 * @property {string} game
 * @property {string} table
 * @property {number} round
 * @property {number} you
 * @property {string[]} people
 * @property {number | null} date In seconds since 1970.
 * @property {Step | null} step
 */
/** @typedef {Round & Particulars} PastRound */

/** @param {any} record @returns {record is PastRound} */
const isRound = (record) => typeof record?.moves === "string" && [record.names, record.people].every(Array.isArray);

/** This player's, the newest first. */
export function savedRounds() {
	const rounds = readRecords(`round:${playerOfThisTab()}:`).filter(isRound);
	return rounds.sort((one, two) => (two.date ?? 0) - (one.date ?? 0) || two.round - one.round);
}

/** Keeps it unless a later result has its id. Says whether that is safe in storage. @param {PastRound} given */
export function keepRound(given, player = playerOfThisTab()) {
	const key = `round:${player}:${given.id}`;
	const record = readRecord(key);
	const old = isRound(record) ? record : undefined;
	if (old && isLater(old, given)) return writeRecord(key, old);
	const { id, finishes, game, table, round, you, people, names, winner, reason, moves, winning, step, computer } =
		given;
	const known = { date: given.date ?? old?.date ?? null, swapped: given.swapped ?? old?.swapped };
	const result = { winner, reason, moves, winning, step };
	return writeRecord(key, { id, finishes, game, table, round, you, people, names, computer, ...result, ...known });
}

/** The order that hosts and terminals use too. @param {PastRound} one @param {PastRound} two */
function isLater(one, two) {
	if (one.finishes !== two.finishes) return one.finishes > two.finishes;
	if (one.date && two.date && one.date !== two.date) return one.date > two.date;
	return one.moves > two.moves;
}

/** The round on the table, which is over. @param {State} state @returns {Round} */
export function roundOf({ players, moves, winning, result, swapped = false }) {
	const names = players.map((seat) => seat?.name ?? "");
	const computer = PLAYERS.find((side) => players[side - 1]?.computer);
	return { names, computer, moves, winning, winner: result?.winner ?? null, reason: result?.reason ?? "full", swapped };
}

/** @param {State} state */
export function keepFinishedRound(state) {
	const { game, table, round, you, result, players } = state;
	if (!you || !result || !isOver(state)) return;
	const { id, finishes, date = null, step = null } = result;
	const people = players.map((seat) => seat?.id ?? "");
	keepRound({ ...roundOf(state), id, finishes, game, table, round, you, people, date, step });
}
