// The coach's last few lessons, so that they open at once, and while the host is away or a round is under way.
/** @import {Lesson} from "../protocol.js" */
import { currentLesson } from "./migrate.js";
import { readRecord, writeRecord } from "./saved.js";

/**
 * These records are the page's own, so that a change to the wire leaves the saved ones readable.
 * @typedef {{column: number, row: number}} SavedCell
 * @typedef {object} SavedMoment
 * @property {number} move
 * @property {string} kind
 * @property {string | null} task What to ask before the answer is shown. Null for a move that was well played.
 * @property {string} text
 * @property {string} line The moves that follow from it.
 * @property {number[]} better
 * @property {SavedCell[]} cells What the text speaks of.
 * @property {SavedCell[]} four Where the line ends.
 * @property {"centre" | "block" | "double_threat" | "landing_space" | "diagonal" | null} tip
 */
/**
 * @typedef {object} SavedLesson
 * @property {string} round Which round it is about.
 * @property {string} [reason] How that round ended. Earlier releases, whose words were less exact, did not keep it.
 * @property {string} summary
 * @property {number | null} keyMove
 * @property {SavedMoment[]} moments
 * @property {number} leading How many of the first moments matter most.
 * @property {(number | null)[]} leaders Who was winning after each move. Empty if that is not known.
 */

const LESSONS_KEPT = 40;

/** @returns {SavedLesson[]} */
function savedLessons() {
	const list = readRecord("lessons");
	return Array.isArray(list) ? list.flatMap((stored) => currentLesson(stored) ?? []) : [];
}

/** @param {string} round */
export const savedLesson = (round) => savedLessons().find((saved) => saved.round === round);

/** @param {string} round @param {string} reason @param {Lesson} lesson @returns {SavedLesson} */
export function saveLesson(round, reason, { summary, key, moments, leading, leaders }) {
	const saved = {
		round,
		reason,
		summary,
		keyMove: key,
		moments: moments.map(({ move, kind, task, text, line, better, cells, four, tip }) => {
			return { move, kind, task, text, line, better, cells, four, tip };
		}),
		leading,
		leaders,
	};
	const others = savedLessons().filter((other) => other.round !== round);
	writeRecord("lessons", [saved, ...others].slice(0, LESSONS_KEPT));
	return saved;
}
