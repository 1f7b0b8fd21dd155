// Steps through a finished round, with the engine's review where there is one.
/** @import {Round} from "./history.js" */
import { createBoard } from "./board.js";
import { byId, field, make, showDialog } from "./dom.js";

const board = createBoard(byId("past"), "div");
const slider = field("step");
/** @type {Round | undefined} */
let round;

/** @param {Round} finished */
export function showReplay(finished) {
	round = finished;
	field("moves").value = round.moves;
	slider.max = `${round.moves.length}`;
	showMove(round.moves.length);
	showDialog("replay");
}

/** Returns the round that was reviewed. @param {{moves: string, steps: Round["steps"]}} review */
export function addReview({ moves, steps }) {
	if (round?.moves !== moves) return null;
	round.steps = steps;
	showMove(slider.valueAsNumber);
	return round;
}

const turningPoints = () => round?.steps?.flatMap((step, index) => (step.mistake ? [index + 1] : [])) ?? [];

/** @param {number} number */
function showMove(number) {
	if (!round) return;
	slider.valueAsNumber = number;
	const shown = slider.valueAsNumber;
	const { moves, names, steps = [] } = round;
	const step = steps[shown - 1];
	const isEnd = shown === moves.length;
	const winning = isEnd ? round.winning : [];
	board.draw({
		moves: moves.slice(0, shown),
		names,
		winning,
		marked: step?.mistake?.cells,
		best: step?.mistake?.better,
	});
	const move = shown
		? `Move ${shown} of ${moves.length}: ${names[(shown - 1) % 2]}, column ${moves[shown - 1]}.`
		: "The empty board.";
	const outlook = step?.leader ? `${names[step.leader - 1]} wins with perfect play.` : "A draw with perfect play.";
	byId("past").ariaLabel = move;
	byId("caption").textContent =
		`${step?.mistake?.text ?? move} ${isEnd ? `Result: ${round.result}.` : step ? outlook : ""}`;
	byId("strip").replaceChildren(
		...steps.map(({ leader }, index) => make("i", `lead${leader}${index + 1 === shown ? " now" : ""}`)),
	);
	byId("legend").textContent = steps.length ? `Winning: ${names[0]} above, ${names[1]} below` : "";
	byId("turning").hidden = !turningPoints().length;
}

function showTurningPoint() {
	const points = turningPoints();
	showMove(points.find((point) => point > slider.valueAsNumber) ?? points[0]);
}

slider.oninput = () => showMove(slider.valueAsNumber);
byId("earlier").onclick = () => showMove(slider.valueAsNumber - 1);
byId("later").onclick = () => showMove(slider.valueAsNumber + 1);
byId("turning").onclick = showTurningPoint;
byId("replay").onkeydown = ({ key, target }) => {
	const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
	if (step && !(target instanceof HTMLInputElement)) showMove(slider.valueAsNumber + step);
};
