// Sets of ten puzzles, on the board for study.
import { dueAgain, noteFirstTry, savedGrade } from "../storage/practice.js";
import { beginDrill } from "./review.js";
import { changed } from "./state.js";

export const PUZZLES_IN_A_SET = 10;

/** `skipped` are the moves of the puzzles that were set and not tried. */
export const practice = { number: 0, right: 0, firstGrade: 0, isOver: false, skipped: /** @type {string[]} */ ([]) };

export function beginPractice() {
	Object.assign(practice, { number: 0, right: 0, firstGrade: savedGrade(), isOver: false, skipped: [] });
	nextPuzzle();
}

/** After the last one comes the summary, and after that another set. */
export function nextPuzzle() {
	if (practice.isOver) {
		beginPractice();
	} else if (practice.number === PUZZLES_IN_A_SET) {
		practice.isOver = true;
		changed();
	} else {
		practice.number++;
		const puzzle = dueAgain(practice.skipped) ?? null;
		if (puzzle) practice.skipped.push(puzzle.moves);
		beginDrill({ puzzle, grade: savedGrade(), firstTry: null, onFirstTry: count });
	}
}

/** @type {typeof noteFirstTry} */
function count(puzzle, isRight) {
	if (isRight && !practice.isOver) practice.right++;
	practice.skipped = practice.skipped.filter((moves) => moves !== puzzle.moves);
	noteFirstTry(puzzle, isRight);
}
