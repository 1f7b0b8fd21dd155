// Draws the board for study: a round's moments or a puzzle, each column's value, and the coach's words.
/** @import {Study} from "../session/study.js" */
/** @import {SavedLesson, SavedMoment} from "../storage/lessons.js" */
/** @import {Picture} from "../view/board.js" */
import { PUZZLES_IN_A_SET } from "../session/practice.js";
import * as model from "../session/study.js";
import { colourOf, playerAfter } from "../snapshot.js";
import { HARDEST, savedGrade } from "../storage/practice.js";
import * as coach from "../text/coach.js";
import { isolate, joined } from "../text/grammar.js";
import { ending } from "../text/history.js";
import { createBoard } from "../view/board.js";
import { addCopyButton } from "../view/copy.js";
import { whenClosed } from "../view/dialog.js";
import { button, byId, field, fill, make, setText } from "../view/dom.js";

/** @typedef {{picture?: Partial<Picture>, title: string, text: string, small?: string}} Scene */

const board = createBoard(byId("study-board"), "button");
const slider = field("step");

/** @typedef {{name: string, run: () => void}} Action */

/** What the main button can be. @satisfies {Record<string, Action>} */
const ACTIONS = {
	askAgain: { name: "Ask again", run: model.askAgain },
	anotherSet: { name: "Another set", run: model.beginPractice },
	nextPuzzle: { name: "Next puzzle", run: model.nextPuzzle },
	endSet: { name: "See the result", run: model.nextPuzzle },
	showAnswer: { name: "Show the answer", run: () => model.reveal("answer") },
	playOut: { name: "Play it out", run: () => model.reveal("played_out") },
	coachMoves: { name: "Coach moves", run: () => model.chooseColumn("coach") },
};

/** @param {Study} study */
const problemOf = ({ refusal, problem }) => model.whyNoCoach() || refusal || problem;

export function drawStudy() {
	const { study } = model;
	if (!study) return;
	const { round, drill } = study;
	const moves = model.movesOf(study);
	const [hint, tried] = [model.hintOf(study), model.latestTry(study)];
	const scene = sceneOf(study);
	const winning = model.analysisOf(study)?.winning ?? (moves === round.moves ? round.winning : []);
	const mover = playerAfter(model.showsAMiss(study) ? study.shown : moves.length);
	const outlooks = hint ? coach.outlooks(hint) : undefined;
	board.draw({
		moves,
		names: coach.namesIn(round).map(isolate),
		swapped: round.swapped,
		mover,
		winning,
		outlooks,
		...scene.picture,
	});

	const [heading, subject] = headings(study);
	setText(byId("study-title"), heading);
	setText(byId("study-of"), subject);
	setText(byId("caption-title"), scene.title);
	setText(byId("caption-text"), coach.withNames(scene.text, coach.namesIn(round)));
	// The best try in a lost position is neither right nor wrong.
	const isJudged = tried && !(tried.right && tried.lost) && !drill?.showsSummary;
	byId("caption-title").dataset.right = isJudged ? `${tried.right}` : "";
	setText(byId("caption-small"), scene.small ?? "");
	setText(byId("study-problem"), problemOf(study));
	field("moves").value = model.hasLeftTheRound(study) ? moves : round.moves;
	byId("study").classList.toggle("drill", Boolean(drill));
	byId("study").classList.toggle("summary", Boolean(drill?.showsSummary));
	drawMoments(study);
	drawStepper(study);
	drawButtons(study);
}

/** @param {Study} study */
function headings({ drill, round }) {
	if (drill) return [coach.PRACTICE, coach.puzzleTitle(drill.number, PUZZLES_IN_A_SET, drill.right)];
	return round.moves ? [coach.REVIEW, ending(round)] : [coach.STUDY, ""];
}

/** @param {Study} study @returns {Scene} */
function sceneOf(study) {
	const { drill, unanswered } = study;
	const [moment, tried] = [model.momentOf(study), model.latestTry(study)];
	if (drill?.showsSummary) {
		const text = coach.setSummary(drill.firstGrade, savedGrade(), HARDEST);
		return { title: coach.setScore(drill.right, PUZZLES_IN_A_SET), text };
	}
	if (unanswered || (drill && !drill.puzzle)) {
		return { picture: { mover: null }, title: "", text: problemOf(study) ? "" : coach.THINKING };
	}
	if (tried) {
		const picture = { winning: tried.winning, marked: tried.cells };
		const small = joined([coach.answer(tried), !tried.right && coach.tip(drill?.puzzle?.tip)]);
		return { picture, title: coach.judgement(tried), text: tried.text, small };
	}
	if (moment) return momentScene(study, moment);
	if (!model.isAsking(study)) return freeScene(study);
	const small = joined([coach.yourDiscs(playerAfter(study.shown)), coach.TAP_TO_TRY]);
	return { title: coach.YOUR_MOVE, text: model.taskOf(study), small };
}

/** @param {Study} study @param {SavedMoment} moment @returns {Scene} */
function momentScene(study, moment) {
	const { round } = study;
	const title = coach.move(coach.namesIn(round), round.moves, moment.move);
	if (model.isAsking(study)) return { title, text: coach.question(model.taskOf(study)), small: coach.TAP_TO_TRY };
	/** @type {Picture["verdict"]} */
	const verdict = moment.task ? "mistake" : "praise";
	if (study.stage === "played_out") {
		const { line, four, cells } = moment;
		const picture = { moves: round.moves.slice(0, moment.move), line, winning: four, marked: cells, verdict };
		return { picture, title, text: moment.text, small: line && coach.LINE_NOTE };
	}
	const picture = { marked: moment.cells, best: moment.better, verdict: moment.task ? undefined : verdict };
	return { picture, title, text: moment.text, small: coach.tip(moment.tip) };
}

/** @param {Study} study @returns {Scene} */
function freeScene(study) {
	const { round, lesson, line, shown, drill } = study;
	const names = coach.namesIn(round);
	const hint = model.hintOf(study);
	const picture = { best: hint ? [hint.best] : [] };
	if (drill) return { picture, title: coach.THE_ANSWER, text: hint?.why ?? "" };
	const isOwn = !model.hasLeftTheRound(study);
	const title = isOwn ? coach.move(names, line, shown) : coach.moveOfLine(names, line, shown);
	if (isOwn && round.moves && shown === line.length) {
		const text = lesson && !model.lacksLesson(study) ? lesson.summary : `${ending(round)}.`;
		return { picture, title, text, small: lesson?.leaders.length ? coach.graphLegend(names) : "" };
	}
	const analysis = model.analysisOf(study);
	const text = analysis ? coach.standing(names, analysis) : "";
	return { picture, title, text, small: hint ? coach.TAP_TO_MOVE : "" };
}

/** @param {Study} study */
function drawMoments(study) {
	const { round, lesson, drill, momentAt } = study;
	const row = byId("moments");
	row.hidden = Boolean(drill) || !round.moves;
	const waiting = problemOf(study) ? "" : coach.THINKING;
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
		const shown = rest.findIndex(({ move }) => move === model.study?.momentAt);
		model.showMoment(rest[(shown + 1) % rest.length]);
	};
	return rest.length ? [...buttons, button(coach.MORE, showNext, "repeats")] : buttons;
}

/** @param {Study} study */
function drawStepper(study) {
	const { round, lesson, line, shown } = study;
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

/** @param {Study} study @returns {Action} */
function mainAction(study) {
	const { drill, stage } = study;
	if (study.refusal) return ACTIONS.askAgain;
	if (drill?.showsSummary) return ACTIONS.anotherSet;
	if (drill?.isTried) return drill.number < PUZZLES_IN_A_SET ? ACTIONS.nextPuzzle : ACTIONS.endSet;
	if (drill || model.isAsking(study) || model.showsAMiss(study) || stage === "played_out") return ACTIONS.showAnswer;
	return model.momentOf(study) && !study.tries.length ? ACTIONS.playOut : ACTIONS.coachMoves;
}

/** @param {Study} study */
function drawButtons(study) {
	const { drill, round, stage, tries } = study;
	const [main, focused] = [byId("go-on"), document.activeElement];
	const action = mainAction(study);
	const goesOn = action.run === model.nextPuzzle;
	const isNew = main.onclick !== action.run;
	setText(main, action.name);
	main.onclick = action.run;
	main.classList.toggle("repeats", action === ACTIONS.coachMoves);
	byId("show-answer").hidden = !goesOn || (stage === "answer" && !tries.length);
	byId("leave-line").hidden = Boolean(drill) || !round.moves || !model.hasLeftTheRound(study);
	// So that Enter goes on to the next puzzle.
	if ((goesOn && isNew) || focused?.closest("#study [hidden]")) main.focus({ preventScroll: true });
}

board.columns.forEach((element, index) => (element.onclick = () => model.chooseColumn(index + 1)));
slider.oninput = () => model.showMove(slider.valueAsNumber);
byId("earlier").onclick = model.stepBack;
byId("later").onclick = () => model.showMove(slider.valueAsNumber + 1);
byId("show-answer").onclick = ACTIONS.showAnswer.run;
byId("leave-line").onclick = model.returnToRound;
whenClosed("study", model.endStudy);
addCopyButton("moves");
