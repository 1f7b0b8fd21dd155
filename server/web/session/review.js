// The board for study: a round's moments, a puzzle, or any line of play, and the questions to the coach.
/** @import {Analysis, Puzzle, Refusal, Reply, Tried} from "../protocol.js" */
/** @import {SavedLesson, SavedMoment} from "../storage/lessons.js" */
/** @import {Round} from "../storage/rounds.js" */
import { forfeiter, isFull, playerAfter } from "../snapshot.js";
import { savedLesson, saveLesson } from "../storage/lessons.js";
import * as coach from "../text/coach.js";
import { columnFull } from "../text/table.js";
import { request } from "./requests.js";
import { can, changed, liveState } from "./state.js";

/**
 * @typedef {object} Drill
 * @property {Puzzle | null} puzzle Null until the host has made one.
 * @property {number} grade
 * @property {boolean | null} firstTry Whether it was right. Asking for the answer is a miss.
 * @property {(puzzle: Puzzle, isRight: boolean) => void} onFirstTry
 */
/**
 * @typedef {object} Review
 * @property {Round} round
 * @property {SavedLesson | null} lesson
 * @property {Drill | null} drill
 * @property {string} line The round's moves, or those of a line that left it.
 * @property {number} shown How many of them are on the board.
 * @property {number | null} momentAt The move of the moment that is being looked at.
 * @property {"asking" | "answer" | "played_out"} stage Of that moment, or of the puzzle.
 * @property {Tried[]} tries From the moves that are shown. Only the last can be wrong.
 * @property {string | null} unanswered The moves up to the try that the coach is thinking about.
 * @property {Map<string, Analysis>} analyses
 * @property {number | "coach" | null} nextMove It waits for the analysis, since only the host knows the rules.
 * @property {boolean} hasMoved Until then, the lesson's coming opens the key move.
 * @property {string} asked The host works on our latest question only.
 * @property {boolean} wasRefused The coach is not asked again until the player says so.
 * @property {string} problem
 */

/** @type {Review | null} */
export let review = null;

/** @param {Round} round */
const lessonKey = (round) => `${round.moves} ${forfeiter(round)}`;

/** @param {string} moves @param {string[]} names @returns {Round} */
const unfinished = (moves, names) => ({ moves, names, winning: [], winner: null, reason: "line" });

/** @param {Round} round @param {Drill | null} [drill] */
export function beginReview(round, drill = null) {
	review = {
		round,
		lesson: drill ? null : (savedLesson(lessonKey(round)) ?? null),
		drill,
		line: round.moves,
		shown: round.moves.length,
		momentAt: null,
		stage: "asking",
		tries: [],
		unanswered: null,
		analyses: new Map(),
		nextMove: null,
		hasMoved: false,
		asked: "",
		wasRefused: false,
		problem: "",
	};
	openOnKeyMove(review);
	update();
}

export const beginStudy = () => beginReview(unfinished("", coach.SIDES));

/** @param {Drill} drill */
export function beginDrill(drill) {
	const moves = drill.puzzle?.moves ?? "";
	beginReview(unfinished(moves, coach.youAndCoach(playerAfter(moves.length))), drill);
}

export function endReview() {
	review = null;
}

/** @param {Review} open */
export const momentOf = ({ lesson, momentAt }) => lesson?.moments.find(({ move }) => move === momentAt);

/** What there is to find: a puzzle's answer, or something better than a moment's mistake. @param {Review} open */
export const taskOf = (open) => open.drill?.puzzle?.task ?? momentOf(open)?.task ?? "";

/** @param {Review} open */
export const isAsking = (open) => Boolean(open.drill || taskOf(open)) && open.stage === "asking";

/** The coach's word on the board as it is now. @param {Review} open */
export const latestTry = ({ tries, unanswered }) => (unanswered ? undefined : tries.at(-1));

/** @param {Review} open */
export const showsAMiss = (open) => latestTry(open)?.right === false;

/** @param {Review} open */
export const hasLeftTheRound = ({ line, round, tries, unanswered }) =>
	line !== round.moves || tries.length > 0 || Boolean(unanswered);

/** @param {Review} open @param {Tried} [tried] */
const movesAfter = ({ line, shown }, tried) => (tried ? `${tried.moves}${tried.answer ?? ""}` : line.slice(0, shown));

/** The moves on the board. @param {Review} open */
export const movesOf = (open) => open.unanswered ?? movesAfter(open, open.tries.at(-1));

/** @param {Review} open */
export const analysisOf = (open) => open.analyses.get(movesOf(open));

/** With each column's value, unless that would give an answer away. @param {Review} open */
export function hintOf(open) {
	const isHidden = isAsking(open) || showsAMiss(open) || open.unanswered || open.stage === "played_out";
	return isHidden ? null : (analysisOf(open)?.hint ?? null);
}

/** How many moves the board has in common with the round. @param {Review} open */
export function movesInRound({ line, shown, round }) {
	const first = [...line.slice(0, shown)].findIndex((column, index) => column !== round.moves[index]);
	return first < 0 ? shown : first;
}

/** @param {Analysis | undefined} analysis */
function isExact(analysis) {
	if (!analysis?.hint) return Boolean(analysis);
	const { columns, four_in } = analysis.hint;
	return columns.every((verdict, index) => verdict === null || verdict === "draw" || four_in[index]);
}

function update() {
	if (review) review.problem = "";
	consultCoach();
	changed();
}

/** @param {Review} open */
function openOnKeyMove(open) {
	if (open.hasMoved || !open.lesson?.leading) return;
	goToMoment(open, open.lesson.moments[0]);
	open.hasMoved = false;
}

/** @param {Review} open @param {number} shown */
function goTo(open, shown) {
	Object.assign(open, { shown, momentAt: null, stage: "asking", tries: [], unanswered: null, nextMove: null });
	open.hasMoved = true;
}

/** To the position before a mistake, or after a move that was well played. @param {Review} open @param {SavedMoment} moment */
function goToMoment(open, { move, task }) {
	open.line = open.round.moves;
	goTo(open, task ? move - 1 : move);
	open.momentAt = move;
}

/** @param {SavedMoment} moment */
export function showMoment(moment) {
	if (review) goToMoment(review, moment);
	update();
}

/** Along the present line. @param {number} move */
export function showMove(move) {
	if (!review || review.drill) return;
	goTo(review, Math.min(Math.max(move, 0), review.line.length));
	update();
}

/** Takes back the last try with its answer, or else steps back. */
export function stepBack() {
	if (!review) return;
	if (review.unanswered) review.unanswered = null;
	else if (review.tries.length) review.tries.pop();
	else showMove(review.shown - 1);
	update();
}

export function returnToRound() {
	if (!review) return;
	Object.assign(review, { shown: movesInRound(review), line: review.round.moves, tries: [], unanswered: null });
	update();
}

/** Shows the answer to the task on its position, or plays out what the moment led to. @param {"answer" | "played_out"} stage */
export function reveal(stage) {
	if (!review) return;
	Object.assign(review, { stage, tries: [], unanswered: null, hasMoved: true });
	noteFirstTry(review.drill, false);
	update();
}

/** @param {Drill | null} drill @param {boolean} isRight */
function noteFirstTry(drill, isRight) {
	if (!drill?.puzzle || drill.firstTry !== null) return;
	drill.firstTry = isRight;
	drill.onFirstTry(drill.puzzle, isRight);
}

/** A try where there is a task, and elsewhere a move for the side on turn. @param {number | "coach"} column */
export function chooseColumn(column) {
	if (!review || (review.drill && !review.drill.puzzle)) return;
	review.wasRefused = false;
	review.problem = whyNoCoach();
	if (column !== "coach" && taskOf(review)) tryColumn(review, column);
	else if (!review.problem) makeMove(review, column);
	consultCoach();
	changed();
}

/** After a right try it plays on. It takes the place of a wrong one. @param {Review} open @param {number} column */
function tryColumn(open, column) {
	// The first try is the one that counts, so no other may overtake it.
	if (open.problem || (open.unanswered && open.drill?.firstTry === null)) return;
	const tries = open.tries.filter(({ right }) => right);
	const moves = movesAfter(open, tries.at(-1));
	if (tries.at(-1)?.over) open.problem = coach.LINE_IS_OVER;
	else if (isFull(moves, column)) open.problem = columnFull(column);
	else Object.assign(open, { tries, unanswered: moves + column, hasMoved: true, asked: "" });
	if (open.stage === "played_out") open.stage = "answer";
}

/** @param {Review} open @param {number | "coach"} wanted */
function makeMove(open, wanted) {
	const analysis = analysisOf(open);
	open.nextMove = wanted;
	open.hasMoved = true;
	if (!analysis || (wanted === "coach" && !isExact(analysis))) return;
	open.nextMove = null;
	const column = wanted === "coach" ? (analysis.hint?.best ?? 0) : wanted;
	const moves = analysis.moves + column;
	if (!analysis.hint) {
		open.problem = coach.LINE_IS_OVER;
	} else if (isFull(analysis.moves, column)) {
		open.problem = columnFull(column);
	} else {
		open.line = [open.round.moves, open.line].find((line) => line.startsWith(moves)) ?? moves;
		goTo(open, moves.length);
	}
}

function whyNoCoach() {
	if (!liveState()) return coach.NEEDS_HOST;
	return can("lesson") ? "" : coach.NOT_DURING_A_ROUND;
}

/** One that an earlier release saved is shown until the host has given today's. @param {Review} open */
export const lacksLesson = ({ lesson, drill, round }) =>
	!drill && Boolean(round.moves) && lesson?.reason !== round.reason;

/** What the coach should be working on now. @param {Review} open @returns {[string, object] | null} */
function questionOf(open) {
	const { round, drill, unanswered } = open;
	if (drill && !drill.puzzle) return ["puzzle", { grade: drill.grade }];
	if (unanswered) return ["try", { moves: unanswered }];
	if (lacksLesson(open)) {
		const ending = { [round.reason === "time" ? "out_of_time" : "resigned"]: forfeiter(round) };
		return [
			"lesson",
			{ moves: round.moves, names: coach.STAND_INS, ...ending, computer: coach.computerIn(round.names) },
		];
	}
	return isExact(analysisOf(open)) ? null : ["analyse", { moves: movesOf(open) }];
}

export function consultCoach() {
	if (!review || review.wasRefused) return;
	const question = questionOf(review);
	if (!question || JSON.stringify(question) === review.asked) return;
	const absence = whyNoCoach();
	if (absence || [coach.NEEDS_HOST, coach.NOT_DURING_A_ROUND].includes(review.problem)) review.problem = absence;
	if (absence) return;
	review.asked = JSON.stringify(question);
	request(...question, { onRefusal: hearCoachRefusal });
}

export function askAgain() {
	if (review) review.wasRefused = false;
	update();
}

/** @param {Reply & {type: "lesson" | "tried" | "analysis" | "puzzle"}} reply */
export function hearCoach(reply) {
	if (!review) return;
	const { round, drill } = review;
	if (reply.type === "puzzle" && drill && !drill.puzzle) {
		beginDrill({ ...drill, puzzle: reply });
	} else if (reply.type === "tried" && reply.moves === review.unanswered) {
		review.tries.push(reply);
		review.unanswered = null;
		noteFirstTry(drill, reply.right);
		if (reply.right && !drill) review.stage = "answer";
	} else if (reply.type === "analysis") {
		review.analyses.set(reply.moves, reply);
		if (review.nextMove) makeMove(review, review.nextMove);
	} else if (reply.type === "lesson" && reply.moves === round.moves) {
		review.lesson = saveLesson(lessonKey(round), round.reason, reply);
		openOnKeyMove(review);
	}
	consultCoach();
}

/** Says whether the review had asked. @param {Refusal} refusal */
export function hearCoachRefusal({ message }) {
	if (!review?.asked) return false;
	review.wasRefused = true;
	giveUpQuestion(review, message);
	return true;
}

export function loseCoach() {
	if (review && questionOf(review)) giveUpQuestion(review, coach.NEEDS_HOST);
}

/** @param {Review} open @param {string} problem */
function giveUpQuestion(open, problem) {
	Object.assign(open, { asked: "", unanswered: null, nextMove: null, problem });
}
