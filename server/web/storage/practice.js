// How far each player has come with their puzzles.
/** @import {Puzzle} from "../protocol.js" */
import { playerOfThisTab } from "./players.js";
import { readRecord, writeRecord } from "./saved.js";

/** The host's hardest grade. */
export const HARDEST = 12;
/** So many others come before a missed puzzle is set again. */
const PUZZLES_BETWEEN = 3;

/** A missed puzzle is set again once `tried` has reached its `due`. @typedef {{grade: number, tried: number, missed: (Puzzle & {due: number})[]}} Progress */

const key = () => `practice:${playerOfThisTab()}`;

/** @returns {Progress} */
function progress() {
	const record = readRecord(key());
	const isWhole = Array.isArray(record?.missed) && [record.grade, record.tried].every(Number.isInteger);
	return isWhole ? record : { grade: 0, tried: 0, missed: [] };
}

export const savedGrade = () => progress().grade;

/** @param {string[]} skipped */
export function dueAgain(skipped) {
	const { tried, missed } = progress();
	return missed.find(({ due, moves }) => due <= tried && !skipped.includes(moves));
}

/** @param {Puzzle} puzzle @param {boolean} isRight */
export function noteFirstTry({ moves, task, tip }, isRight) {
	const before = progress();
	const tried = before.tried + 1;
	const missed = before.missed.filter((other) => other.moves !== moves);
	if (!isRight) missed.push({ moves, task, tip, due: tried + PUZZLES_BETWEEN });
	const grade = Math.min(Math.max(before.grade + (isRight ? 1 : -1), 0), HARDEST);
	writeRecord(key(), { grade, tried, missed });
}
