// Sentences around the coach's own: hints, reviews, tries and puzzles.
/** @import {Analysis, Hint, Tip, Tried} from "../protocol.js" */
/** @import {SavedLesson, SavedMoment} from "../storage/lessons.js" */
/** @import {Round} from "../storage/rounds.js" */
import { playerAfter } from "../snapshot.js";
import { computerName, isolate } from "./grammar.js";
import { TIPS } from "./help.js";

/** The coach is given these for names, so that the real ones can be isolated in its sentences. */
export const STAND_INS = ["{1}", "{2}"];
/** For a board that is nobody's round. */
export const SIDES = ["Orange", "Yellow"];

export const REVIEW = "Review";
export const STUDY = "Study";
export const PRACTICE = "Practice";
export const NEEDS_HOST = "The coach joins in when the host is back.";
export const NOT_DURING_A_ROUND = "The coach joins in when the round at your table is over.";
export const ROUND_NOT_OVER = "The review opens when the round is over.";
export const LINE_IS_OVER = "This line has ended. Step back to try another column.";
export const THINKING = "The coach is thinking…";
export const LINE_NOTE = "The numbered discs show what follows.";
export const TAP_TO_TRY = "Tap a column to try it.";
export const TAP_TO_MOVE = "Tap a column to move for either side.";
export const YOUR_MOVE = "Your move";
export const THE_ANSWER = "The answer";
export const MORE = "More";

/** @param {number} you */
export const yourDiscs = (you) => `You have the ${you === 1 ? "orange discs" : "yellow rings"}.`;

/** @param {number} you */
export const youAndCoach = (you) => (you === 1 ? ["You", "The coach"] : ["The coach", "You"]);

/** What sentences about a round call its players. @param {Round} round */
export const namesIn = ({ names, computer }) =>
	names.map((name, index) => (index + 1 === computer ? computerName(name).short : name));

/** @param {string} text @param {string[]} names */
export const withNames = (text, names) => text.replace(/\{([12])\}/g, (_, side) => isolate(names[side - 1]));

/** @param {Hint} given */
export const hint = ({ why }) => `Hint: ${why}`;

/** What each column is worth, in the winner's moves. @param {Hint} given */
export function outlooks({ columns, four_in }) {
	return columns.map((verdict, index) => {
		if (!verdict) return null;
		const verb = { win: "wins", draw: "draws", loss: "loses" }[verdict];
		return { kind: verdict, words: four_in[index] ? `${verb} in\u00a0${four_in[index]}` : verb };
	});
}

/** @param {SavedLesson} lesson @param {SavedMoment} moment */
export function momentName(lesson, moment) {
	if (moment.kind === "well_played") return "Well played";
	return moment.move === lesson.keyMove ? "Key move" : `Move ${moment.move}`;
}

/** @param {string[]} names @param {string} moves @param {number} number @param {string} of */
function numbered(names, moves, number, of) {
	if (!number) return "The empty board";
	return `Move ${number} of ${of}: ${isolate(names[playerAfter(number - 1) - 1])}, column ${moves[number - 1]}`;
}

/** @param {string[]} names @param {string} moves @param {number} number */
export const move = (names, moves, number) => numbered(names, moves, number, `${moves.length}`);

/** @param {string[]} names @param {string} moves @param {number} number */
export const moveOfLine = (names, moves, number) => numbered(names, moves, number, "your line");

/** @param {string} opponent */
export const fromOwnRound = (opponent) => `This is from your round against ${isolate(opponent)}. Find the best move.`;

/** @param {string} task */
export const question = (task) => `What was better? ${task}`;

/** @param {string[]} names @param {Analysis} analysis */
export function standing(names, { moves, hint: given, winning }) {
	if (given) return `${isolate(names[playerAfter(moves.length) - 1])} to move. ${given.why}`;
	return winning.length
		? `${isolate(names[playerAfter(moves.length - 1) - 1])} has won.`
		: "The board is full: a draw.";
}

/** @param {Tip | null | undefined} given */
export const tip = (given) => (given ? `Tip: ${TIPS[given]}` : "");

/** @param {Tried} tried */
export function judgement({ right, too_late, lost, winner, answer: column }) {
	if (!right) return "Not that one";
	if (too_late) return "Best try, but too late";
	if (lost) return "That holds out";
	return winner && !column ? "You win!" : "Right!";
}

/** What the coach did about a try, and what the learner can do now. @param {Tried} tried */
export function answer({ right, answer: column, over, winner }) {
	const ending = over ? `, and ${winner ? "that is four" : "the board is full"}` : "";
	const dropped = column ? `The coach dropped in column ${column}${ending}.` : "";
	if (!right) return `${dropped} Tap another column to try again.`.trim();
	return over ? dropped : `${dropped} You can play on.`;
}

/** @param {string[]} names */
export const graphLegend = (names) =>
	`The graph shows who was winning: ${isolate(names[0])} above the line, ${isolate(names[1])} below.`;

/** @param {number} number @param {number} of @param {number} right */
export const puzzleTitle = (number, of, right) => `Puzzle ${number} of ${of}, ${right} right`;

/** @param {number} right @param {number} of */
export const setScore = (right, of) => `${right} of ${of} right`;

/** @param {number} before @param {number} after @param {number} hardest */
export function setSummary(before, after, hardest) {
	if (after > before) return `You went up from grade ${before} to grade ${after} of ${hardest}.`;
	return `${after < before ? "The next set is easier:" : "You stay at"} grade ${after} of ${hardest}.`;
}
