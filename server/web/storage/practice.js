// How far each player has come with their puzzles.
/** @import {Puzzle} from "../protocol.js" */
import { playerOfThisTab } from "./players.js";
import { readRecord, writeRecord } from "./saved.js";

/** The host's hardest grade. */
export const HARDEST = 12;
/** So many others come before a missed puzzle is set again. */
const PUZZLES_BETWEEN = 3;

/**
 * @typedef {object} Progress
 * @property {number} grade
 * @property {number} tried
 * @property {(Puzzle & {due: number})[]} missed Each is set again once `tried` has reached its `due`.
 * @property {string[]} studied The ids of the rounds that have been searched for a puzzle.
 */

const key = () => `practice:${playerOfThisTab()}`;

/** @returns {Progress} */
function progress() {
	const record = readRecord(key());
	const isWhole =
		[record?.missed, record?.studied].every(Array.isArray) && [record.grade, record.tried].every(Number.isInteger);
	return isWhole ? record : { grade: 0, tried: 0, missed: [], studied: [] };
}

export const savedGrade = () => progress().grade;

export const studiedRounds = () => progress().studied;

/** @param {string} id */
export const noteStudied = (id) => writeRecord(key(), { ...progress(), studied: [...studiedRounds(), id] });

export function dueAgain() {
	const { tried, missed } = progress();
	return missed.find(({ due }) => due <= tried);
}

/** @param {Puzzle} puzzle @param {boolean} isRight */
export function noteFirstTry({ moves, task, tip }, isRight) {
	const before = progress();
	const tried = before.tried + 1;
	const missed = before.missed.filter((other) => other.moves !== moves);
	if (!isRight) missed.push({ moves, task, tip, due: tried + PUZZLES_BETWEEN });
	const grade = Math.min(Math.max(before.grade + (isRight ? 1 : -1), 0), HARDEST);
	writeRecord(key(), { ...before, grade, tried, missed });
}
