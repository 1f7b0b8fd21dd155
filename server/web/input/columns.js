// The columns of the table's board. A press counts at the moment it is made, or not at all.
import { say } from "../session/news.js";
import { point, tap } from "../session/play.js";
import { can, session } from "../session/state.js";
import { tapAgain } from "../text/table.js";
import { createBoard } from "../view/board.js";
import { byId } from "../view/dom.js";

export const board = createBoard(byId("board"), "button");
export let chosenColumn = 4;

/** What stood when the finger came down. @type {string | null} */
let pressedAt = null;
const moment = () => `${session.link} ${session.view?.state.rev} ${session.view?.state.turn}`;

/** A browser tells of the focus just before or after the click that gave it. */
const FOCUSING_MS = 250;
let isWindowBehind = false;
let focusing = 0;
/** The press under way only brings the window to the front. */
let isRaising = false;
addEventListener("blur", () => {
	clearTimeout(focusing);
	isWindowBehind = true;
});
addEventListener("focus", () => (focusing = setTimeout(() => (isWindowBehind = false), FOCUSING_MS)));

export function focusColumn(column = chosenColumn) {
	board.columns[column - 1]?.focus({ preventScroll: true });
}

board.columns.forEach((element, index) => {
	const column = index + 1;
	element.onfocus = () => {
		chosenColumn = column;
		if (element.matches(":focus-visible")) point(column);
	};
	element.onpointermove = ({ pointerType }) => {
		if (pointerType !== "touch") point(column);
	};
	element.onpointerdown = ({ pointerType }) => {
		isRaising = isWindowBehind && pointerType === "mouse";
		isWindowBehind = false;
		pressedAt = moment();
		point(column);
	};
	element.onclick = ({ detail }) => {
		// A screen reader's click has no press before it.
		if (!detail || pressedAt === null) tap(column);
		else if (isRaising && can("drop")) say(tapAgain(column));
		else if (pressedAt === moment()) tap(column);
		pressedAt = null;
	};
	// Or Space would click when it is let go, which may be a turn later.
	element.onkeyup = (event) => {
		if (event.key === " ") event.preventDefault();
	};
});
byId("board").onpointerleave = () => point(session.view?.aim ?? null);
