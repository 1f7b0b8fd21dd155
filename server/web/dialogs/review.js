// Draws the board for study: a round's moments or a puzzle, each column's value, and the coach's words.
/** @import {Review} from "../session/review.js" */
/** @import {SavedLesson, SavedMoment} from "../storage/lessons.js" */
/** @import {Picture} from "../view/board.js" */
import { nextPuzzle, practice, PUZZLES_IN_A_SET } from "../session/practice.js";
import * as model from "../session/review.js";
import { colourOf, playerAfter } from "../snapshot.js";
import { HARDEST, savedGrade } from "../storage/practice.js";
import * as coach from "../text/coach.js";
import { isolate, joined } from "../text/grammar.js";
import { outcome } from "../text/history.js";
import { createBoard } from "../view/board.js";
import { addCopyButton } from "../view/copy.js";
import { whenClosed } from "../view/dialog.js";
import { button, byId, field, fill, make, setText } from "../view/dom.js";

/** @typedef {{picture?: Partial<Picture>, title: string, text: string, small?: string}} Scene */

const board = createBoard(byId("past"), "button");
const slider = field("step");

export function drawReview() {
	const { review } = model;
	if (!review) return;
	const { round, drill, problem } = review;
	const moves = model.movesOf(review);
	const [hint, tried] = [model.hintOf(review), model.latestTry(review)];
	const scene = sceneOf(review);
	const winning = model.analysisOf(review)?.winning ?? (moves === round.moves ? round.winning : []);
	const mover = playerAfter(model.showsAMiss(review) ? review.shown : moves.length);
	const outlooks = hint ? coach.outlooks(hint) : undefined;
	board.draw({
		moves,
		names: round.names.map(isolate),
		swapped: round.swapped,
		mover,
		winning,
		outlooks,
		...scene.picture,
	});

	const [heading, subject] = headings(review);
	setText(byId("review-title"), heading);
	setText(byId("review-of"), subject);
	setText(byId("caption-title"), scene.title);
	setText(byId("caption-text"), coach.withNames(scene.text, round.names));
	// The best try in a lost position is neither right nor wrong.
	const isJudged = tried && !(tried.right && tried.lost) && !(drill && practice.isOver);
	byId("caption-title").dataset.right = isJudged ? `${tried.right}` : "";
	setText(byId("caption-small"), scene.small ?? "");
	setText(byId("review-problem"), problem);
	field("moves").value = model.hasLeftTheRound(review) ? moves : round.moves;
	drawMoments(review);
	drawStepper(review);
	drawButtons(review);
}

/** @param {Review} review */
function headings({ drill, round }) {
	if (drill) return [coach.PRACTICE, coach.count(practice.number, PUZZLES_IN_A_SET, practice.right)];
	return round.moves ? [coach.REVIEW, outcome(round)] : [coach.STUDY, ""];
}

/** @param {Review} review @returns {Scene} */
function sceneOf(review) {
	const { drill, unanswered } = review;
	const [moment, tried] = [model.momentOf(review), model.latestTry(review)];
	if (drill && practice.isOver) {
		const text = coach.setSummary(practice.firstGrade, savedGrade(), HARDEST);
		return { title: coach.setScore(practice.right, PUZZLES_IN_A_SET), text };
	}
	if (unanswered || (drill && !drill.puzzle)) {
		return { picture: { mover: null }, title: "", text: review.problem ? "" : coach.THINKING };
	}
	if (tried) {
		const picture = { winning: tried.winning, marked: tried.cells };
		const small = joined([coach.answer(tried), !tried.right && coach.tip(drill?.puzzle?.tip)]);
		return { picture, title: coach.judgement(tried), text: tried.text, small };
	}
	if (moment) return momentScene(review, moment);
	if (model.isAsking(review)) return { title: coach.YOUR_MOVE, text: model.taskOf(review) };
	return freeScene(review);
}

/** @param {Review} review @param {SavedMoment} moment @returns {Scene} */
function momentScene(review, moment) {
	const { round } = review;
	const title = coach.move(round.names, round.moves, moment.move);
	if (model.isAsking(review)) return { title, text: coach.question(model.taskOf(review)), small: coach.TAP_TO_TRY };
	/** @type {Picture["verdict"]} */
	const verdict = moment.task ? "mistake" : "praise";
	if (review.stage === "played_out") {
		const { line, four, cells } = moment;
		const picture = { moves: round.moves.slice(0, moment.move), line, winning: four, marked: cells, verdict };
		return { picture, title, text: moment.text, small: line && coach.LINE_NOTE };
	}
	const picture = { marked: moment.cells, best: moment.better, verdict: moment.task ? undefined : verdict };
	return { picture, title, text: moment.text, small: coach.tip(moment.tip) };
}

/** @param {Review} review @returns {Scene} */
function freeScene(review) {
	const { round, lesson, line, shown, drill } = review;
	const hint = model.hintOf(review);
	const picture = { best: hint ? [hint.best] : [] };
	if (drill) return { picture, title: coach.THE_ANSWER, text: hint?.why ?? "" };
	const isOwn = !model.hasLeftTheRound(review);
	const title = isOwn ? coach.move(round.names, line, shown) : coach.moveOfLine(round.names, line, shown);
	if (isOwn && round.moves && shown === line.length) {
		const text = lesson && !model.lacksLesson(review) ? lesson.summary : `${outcome(round)}.`;
		return { picture, title, text, small: lesson?.leaders.length ? coach.graphLegend(round.names) : "" };
	}
	const analysis = model.analysisOf(review);
	const text = analysis ? coach.standing(round.names, analysis) : "";
	return { picture, title, text, small: hint ? coach.TAP_TO_MOVE : "" };
}

/** @param {Review} review */
function drawMoments(review) {
	const { round, lesson, drill, momentAt, problem } = review;
	const row = byId("moments");
	row.hidden = Boolean(drill) || !round.moves;
	const waiting = problem ? "" : coach.THINKING;
	fill(row, JSON.stringify([round.moves, lesson ?? waiting]), () =>
		lesson ? momentButtons(lesson) : [make("p", "small", waiting)],
	);
	const index = lesson?.moments.findIndex(({ move }) => move === momentAt) ?? -1;
	row.querySelectorAll("button").forEach((element, at) => {
		element.ariaPressed = `${at === Math.min(index, lesson?.leading ?? 0)}`;
	});
}

/** The leading moments, numbered, and one button that goes through the rest. @param {SavedLesson} lesson */
function momentButtons(lesson) {
	const buttons = lesson.moments.slice(0, lesson.leading).map((moment, index) => {
		const element = button(coach.momentName(lesson, moment), () => model.showMoment(moment), "repeats");
		element.prepend(make("b", "", `${index + 1}`));
		return element;
	});
	const rest = lesson.moments.slice(lesson.leading);
	const showNext = () => {
		const shown = rest.findIndex(({ move }) => move === model.review?.momentAt);
		model.showMoment(rest[(shown + 1) % rest.length]);
	};
	return rest.length ? [...buttons, button(coach.MORE, showNext, "repeats")] : buttons;
}

/** @param {Review} review */
function drawStepper(review) {
	const { round, lesson, line, shown, drill } = review;
	byId("stepper").hidden = Boolean(drill);
	slider.max = `${line.length}`;
	slider.valueAsNumber = shown;
	// The lesson knows who leads only as far as the line is the round's.
	const bars = [...line].map((_, at) => (round.moves.startsWith(line.slice(0, at + 1)) ? lesson?.leaders[at] : null));
	fill(byId("graph"), JSON.stringify([bars, shown, round.swapped]), () =>
		bars.map((leader, index) => {
			const lead = leader ? `lead${leader} colour${colourOf(leader, round.swapped)}` : "";
			return make("i", joined([lead, index + 1 === shown && "now"]));
		}),
	);
}

/** What the main button says and does. @param {Review} review @returns {[string, () => void]} */
function mainAction(review) {
	const { drill, stage } = review;
	if (review.wasRefused) return [coach.ASK_AGAIN, model.askAgain];
	if (drill && practice.isOver) return [coach.ANOTHER_SET, nextPuzzle];
	if (drill && drill.firstTry !== null) return [coach.NEXT_PUZZLE, nextPuzzle];
	if (drill || model.isAsking(review) || model.showsAMiss(review) || stage === "played_out") {
		return [coach.SHOW_ANSWER, () => model.reveal("answer")];
	}
	if (model.momentOf(review) && !review.tries.length) return [coach.PLAY_OUT, () => model.reveal("played_out")];
	return [coach.COACH_MOVES, () => model.chooseColumn("coach")];
}

/** @param {Review} review */
function drawButtons(review) {
	const { drill, round } = review;
	const [main, focused] = [byId("go-on"), document.activeElement];
	const [label, action] = mainAction(review);
	const isNew = main.textContent !== label;
	setText(main, label);
	main.onclick = action;
	main.classList.toggle("repeats", label === coach.COACH_MOVES);
	byId("show-answer").hidden = label !== coach.NEXT_PUZZLE;
	byId("leave-line").hidden = Boolean(drill) || !round.moves || !model.hasLeftTheRound(review);
	// So that Enter goes on to the next puzzle.
	const offersNext = isNew && label === coach.NEXT_PUZZLE;
	if (offersNext || focused?.closest("#review [hidden]")) main.focus({ preventScroll: true });
}

board.columns.forEach((element, index) => (element.onclick = () => model.chooseColumn(index + 1)));
slider.oninput = () => model.showMove(slider.valueAsNumber);
byId("earlier").onclick = model.stepBack;
byId("later").onclick = () => model.showMove(slider.valueAsNumber + 1);
byId("show-answer").onclick = () => model.reveal("answer");
byId("leave-line").onclick = model.returnToRound;
whenClosed("review", model.endReview);
addCopyButton("moves");
