// Pointer and keys on the board. A press counts at the moment it is made, or not at all.
import { createBoard } from "./board.js";
import { byId, openDialog } from "./dom.js";
import { drop, session } from "./session.js";

export const board = createBoard(byId("board"), "button");
let chosen = 3;
let pressedAt = "";
const moment = () => `${session.link} ${session.state?.rev} ${session.state?.turn}`;

export function focusColumn(index = chosen) {
	board.columns[index]?.focus({ preventScroll: true });
}

board.columns.forEach((column, index) => {
	column.ariaLabel = `Column ${index + 1}`;
	column.onfocus = () => (chosen = index);
	column.onpointerdown = () => (pressedAt = moment());
	// A screen reader's click has no press before it.
	column.onclick = ({ detail }) => {
		if (!detail || !pressedAt || pressedAt === moment()) drop(index + 1);
		pressedAt = "";
	};
	// Or Space would click when it is let go, which may be a turn later.
	column.onkeyup = (event) => {
		if (event.key === " ") event.preventDefault();
	};
});

addEventListener("keydown", (event) => {
	const { key, repeat, target } = event;
	if (key === "Enter" && repeat) event.preventDefault();
	if (openDialog() || event.ctrlKey || event.altKey || event.metaKey) return;
	const towards = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: 6 }[key];
	const isPush = key === "Enter" || key === " ";
	if (towards !== undefined) focusColumn(towards);
	// Nothing drops in a column that the player has not seen chosen.
	else if (isPush && target === document.body) focusColumn();
	else if (/^[1-7]$/.test(key) || (isPush && target === board.columns[chosen])) {
		if (!isPush) focusColumn(Number(key) - 1);
		if (!repeat) drop(chosen + 1);
	} else {
		const shortcut = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key.toLowerCase())}"]:not([hidden])`);
		if (!(shortcut instanceof HTMLElement)) return;
		if (!repeat) shortcut.click();
	}
	event.preventDefault();
});
