// The board for study: a round's moments, a puzzle, or any line of play, and the questions to the coach.
/** @import {Analysis, Refusal, Reply, Tried} from "../protocol.js" */
/** @import {SavedLesson, SavedMoment} from "../storage/lessons.js" */
/** @import {Round} from "../storage/rounds.js" */
/** @import {Drill} from "./practice.js" */
import { forfeiter, isFull, playerAfter } from "../snapshot.js";
import { savedLesson, saveLesson } from "../storage/lessons.js";
import { savedGrade } from "../storage/practice.js";
import * as coach from "../text/coach.js";
import { columnFull } from "../text/table.js";
import { countTry, drillAfter, puzzleFrom, PUZZLES_IN_A_SET } from "./practice.js";
import { request } from "./requests.js";
import { can, changed, liveState } from "./state.js";

/**
 * @typedef {object} Study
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
 * @property {string} refusal The coach's. It is not asked again until the player says so.
 * @property {string} problem With the column that was just chosen.
 */

/** @type {Study | null} */
export let study = null;

/** @param {Round} round */
const lessonKey = (round) => `${round.moves} ${forfeiter(round)}`;

/** @param {string} moves @param {string[]} names @returns {Round} */
const unfinished = (moves, names) => ({ moves, names, winning: [], winner: null, reason: "line" });

/** @param {Round} round @param {Drill | null} [drill] */
export function beginReview(round, drill = null) {
	study = {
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
		refusal: "",
		problem: "",
	};
	openOnKeyMove(study);
	update();
}

export const beginStudy = () => beginReview(unfinished("", coach.SIDES));

/** @param {Drill} drill */
function beginDrill(drill) {
	const moves = drill.puzzle?.moves ?? "";
	beginReview(unfinished(moves, coach.youAndCoach(playerAfter(moves.length))), drill);
}

export const beginPractice = () => beginDrill(drillAfter());

/** After the last one of a set comes its summary. */
export function nextPuzzle() {
	const drill = study?.drill;
	if (!drill) return;
	if (drill.number < PUZZLES_IN_A_SET) beginDrill(drillAfter(drill));
	else drill.showsSummary = true;
	changed();
}

export function endStudy() {
	study = null;
}

/** @param {Study} open */
export const momentOf = ({ lesson, momentAt }) => lesson?.moments.find(({ move }) => move === momentAt);

/** What there is to find: a puzzle's answer, or something better than a moment's mistake. @param {Study} open */
export const taskOf = (open) => open.drill?.puzzle?.task ?? momentOf(open)?.task ?? "";

/** @param {Study} open */
export const isAsking = (open) => Boolean(open.drill || taskOf(open)) && open.stage === "asking";

/** The coach's word on the board as it is now. @param {Study} open */
export const latestTry = ({ tries, unanswered }) => (unanswered ? undefined : tries.at(-1));

/** @param {Study} open */
export const showsAMiss = (open) => latestTry(open)?.right === false;

/** @param {Study} open */
export const hasLeftTheRound = ({ line, round, tries, unanswered }) =>
	line !== round.moves || tries.length > 0 || Boolean(unanswered);

/** @param {Study} open @param {Tried} [tried] */
const movesAfter = ({ line, shown }, tried) => (tried ? `${tried.moves}${tried.answer ?? ""}` : line.slice(0, shown));

/** The moves on the board. @param {Study} open */
export const movesOf = (open) => open.unanswered ?? movesAfter(open, open.tries.at(-1));

/** @param {Study} open */
export const analysisOf = (open) => open.analyses.get(movesOf(open));

/** With each column's value, unless that would give an answer away. @param {Study} open */
export function hintOf(open) {
	const isHidden = isAsking(open) || showsAMiss(open) || open.unanswered || open.stage === "played_out";
	return isHidden ? null : (analysisOf(open)?.hint ?? null);
}

/** How many moves the board has in common with the round. @param {Study} open */
function movesInRound({ line, shown, round }) {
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
	if (study) study.problem = "";
	consultCoach();
	changed();
}

/** @param {Study} open */
function openOnKeyMove(open) {
	if (open.hasMoved || !open.lesson?.leading) return;
	goToMoment(open, open.lesson.moments[0]);
	open.hasMoved = false;
}

/** @param {Study} open @param {number} shown */
function goTo(open, shown) {
	Object.assign(open, { shown, momentAt: null, stage: "asking", tries: [], unanswered: null, nextMove: null });
	open.hasMoved = true;
}

/** To the position before a mistake, or after a move that was well played. @param {Study} open @param {SavedMoment} moment */
function goToMoment(open, { move, task }) {
	open.line = open.round.moves;
	goTo(open, task ? move - 1 : move);
	open.momentAt = move;
}

/** @param {SavedMoment} moment */
export function showMoment(moment) {
	if (study) goToMoment(study, moment);
	update();
}

/** Along the present line. @param {number} move */
export function showMove(move) {
	if (!study || study.drill) return;
	goTo(study, Math.min(Math.max(move, 0), study.line.length));
	update();
}

/** Takes back the last try with its answer, or else steps back. */
export function stepBack() {
	if (!study) return;
	if (study.unanswered) study.unanswered = null;
	else if (study.tries.length) study.tries.pop();
	else showMove(study.shown - 1);
	update();
}

export function returnToRound() {
	if (!study) return;
	Object.assign(study, { shown: movesInRound(study), line: study.round.moves, tries: [], unanswered: null });
	update();
}

/** Shows the answer to the task on its position, or plays out what the moment led to. @param {"answer" | "played_out"} stage */
export function reveal(stage) {
	if (!study) return;
	Object.assign(study, { stage, tries: [], unanswered: null, hasMoved: true });
	countTry(study.drill, false);
	update();
}

/** A try where there is a task, and elsewhere a move for the side on turn. @param {number | "coach"} column */
export function chooseColumn(column) {
	if (!study || whyNoCoach() || (study.drill && (!study.drill.puzzle || study.drill.showsSummary))) return;
	Object.assign(study, { refusal: "", problem: "" });
	if (column !== "coach" && taskOf(study)) tryColumn(study, column);
	else makeMove(study, column);
	consultCoach();
	changed();
}

/** After a right try it plays on. It takes the place of a wrong one. @param {Study} open @param {number} column */
function tryColumn(open, column) {
	// The first try is the one that counts, so no other may overtake it.
	if (open.unanswered && open.drill && !open.drill.isTried) return;
	const tries = open.tries.filter(({ right }) => right);
	const moves = movesAfter(open, tries.at(-1));
	if (tries.at(-1)?.over) open.problem = coach.LINE_IS_OVER;
	else if (isFull(moves, column)) open.problem = columnFull(column);
	else Object.assign(open, { tries, unanswered: moves + column, hasMoved: true, asked: "" });
	if (open.stage === "played_out") open.stage = "answer";
}

/** @param {Study} open @param {number | "coach"} wanted */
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

export function whyNoCoach() {
	if (!liveState()) return coach.NEEDS_HOST;
	return can("lesson") ? "" : coach.NOT_DURING_A_ROUND;
}

/** One that an earlier release saved is shown until the host has given today's. @param {Study} open */
export const lacksLesson = ({ lesson, drill, round }) =>
	!drill && Boolean(round.moves) && lesson?.reason !== round.reason;

/** @param {Round} round @returns {[string, object]} */
function lessonQuestion(round) {
	const ending = { [round.reason === "time" ? "out_of_time" : "resigned"]: forfeiter(round) };
	return ["lesson", { moves: round.moves, names: coach.STAND_INS, computer: round.computer, ...ending }];
}

/** What the coach should be working on now. @param {Study} open @returns {[string, object] | null} */
function questionOf(open) {
	const { round, drill, unanswered } = open;
	if (drill && !drill.puzzle) return drill.source ? lessonQuestion(drill.source) : ["puzzle", { grade: savedGrade() }];
	if (unanswered) return ["try", { moves: unanswered }];
	if (lacksLesson(open)) return lessonQuestion(round);
	return isExact(analysisOf(open)) ? null : ["analyse", { moves: movesOf(open) }];
}

export function consultCoach() {
	if (!study || study.refusal || whyNoCoach()) return;
	const question = questionOf(study);
	if (!question || JSON.stringify(question) === study.asked) return;
	study.asked = JSON.stringify(question);
	request(...question, { onRefusal: hearCoachRefusal });
}

export function askAgain() {
	if (study) study.refusal = "";
	update();
}

/** @param {Reply & {type: "lesson" | "tried" | "analysis" | "puzzle"}} reply */
export function hearCoach(reply) {
	if (!study) return;
	const { round, drill } = study;
	if (drill && !drill.puzzle) {
		if (reply.type === "puzzle") beginDrill({ ...drill, puzzle: reply });
		if (reply.type === "lesson" && reply.moves === drill.source?.moves) {
			beginDrill({ ...drill, puzzle: puzzleFrom(drill.source, reply), source: undefined });
		}
	} else if (reply.type === "tried" && reply.moves === study.unanswered) {
		study.tries.push(reply);
		study.unanswered = null;
		countTry(drill, reply.right);
		if (reply.right && !drill) study.stage = "answer";
	} else if (reply.type === "analysis") {
		study.analyses.set(reply.moves, reply);
		if (study.nextMove) makeMove(study, study.nextMove);
	} else if (reply.type === "lesson" && reply.moves === round.moves && !drill) {
		study.lesson = saveLesson(lessonKey(round), round.reason, reply);
		openOnKeyMove(study);
	}
	consultCoach();
}

/** Says whether the study had asked. @param {Refusal} refusal */
export function hearCoachRefusal({ message }) {
	if (!study?.asked) return false;
	study.refusal = message;
	forgetQuestion();
	return true;
}

/** For when no answer will come. */
export function forgetQuestion() {
	if (study) Object.assign(study, { asked: "", unanswered: null, nextMove: null });
}
