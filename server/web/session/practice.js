// Sets of ten puzzles: missed ones that are due, the player's own mistakes, and the host's at the player's grade.
/** @import {Lesson, Puzzle} from "../protocol.js" */
/** @import {PastRound} from "../storage/rounds.js" */
import { other } from "../snapshot.js";
import { dueAgain, noteFirstTry, noteStudied, savedGrade, studiedRounds } from "../storage/practice.js";
import { savedRounds } from "../storage/rounds.js";
import { fromOwnRound } from "../text/coach.js";

export const PUZZLES_IN_A_SET = 10;
/** One puzzle in so many comes from a round that the player lost, while those last. */
const OWN_EVERY = 3;

/**
 * A puzzle in a set.
 * @typedef {object} Drill
 * @property {number} number
 * @property {number} right How many of the set were right at the first try.
 * @property {number} firstGrade The grade at which the set began.
 * @property {Puzzle} [puzzle] Missing until the coach has given one.
 * @property {PastRound} [source] The round to take it from.
 * @property {boolean} [isTried] Asking for the answer counts as a wrong try.
 * @property {boolean} [showsSummary]
 */

/** Without a last one, it begins a set. @param {Drill} [last] @returns {Drill} */
export function drillAfter(last) {
	const { number, right, firstGrade } = last ?? { number: 0, right: 0, firstGrade: savedGrade() };
	const source = number % OWN_EVERY === 0 ? lostRound() : undefined;
	return { number: number + 1, right, firstGrade, puzzle: dueAgain(), source };
}

/** The newest that has not been searched for a puzzle. */
function lostRound() {
	const studied = new Set(studiedRounds());
	return savedRounds().find(({ id, moves, winner, you }) => moves && winner === other(you) && !studied.has(id));
}

/** @param {PastRound} round @param {Lesson} lesson */
export function puzzleFrom(round, { moments }) {
	noteStudied(round.id);
	const moment = moments.find(({ by, is_puzzle }) => by === round.you && is_puzzle);
	if (!moment) return undefined;
	const { move, by, tip } = moment;
	return { moves: round.moves.slice(0, move - 1), tip, task: fromOwnRound(round.names[other(by) - 1]) };
}

/** Only the first counts. @param {Drill | null} drill @param {boolean} isRight */
export function countTry(drill, isRight) {
	if (!drill?.puzzle || drill.isTried) return;
	drill.isTried = true;
	if (isRight) drill.right++;
	noteFirstTry(drill.puzzle, isRight);
}
