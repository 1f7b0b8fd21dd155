// Draws a board by stacking the discs of a move list. The host says which cells win.
/** @import {Cell} from "./protocol.js" */
import { make } from "./dom.js";

const ROWS = 6;

/**
 * @typedef {object} Picture
 * @property {string} moves
 * @property {string[]} names
 * @property {Cell[]} winning
 * @property {Cell[]} [marked] The cells that a hint or a review speaks of.
 * @property {number[]} [best] The columns that it advises.
 * @property {(string | null)[]} [verdicts]
 * @property {number} [undoing] How many discs the open offer would remove.
 */

/** @param {HTMLElement} root @param {string} tag The element for a column. */
export function createBoard(root, tag) {
	const columns = [1, 2, 3, 4, 5, 6, 7].map((number) => {
		const label = make("span", "label", `${number}`);
		const cells = Array.from({ length: ROWS }, () => make("span", "cell"));
		return { number, cells, element: make(tag, "column", label, ...[...cells].reverse()) };
	});
	root.append(...columns.map(({ element }) => element));
	/** @type {string | undefined} */
	let drawn;

	/** @param {Picture} picture */
	function draw({ moves, names, winning, marked = [], best = [], verdicts = [], undoing = 0 }) {
		const isNextMove = moves.slice(0, -1) === drawn;
		drawn = moves;
		for (const { number, cells, element } of columns) {
			const stack = [...moves].flatMap((column, move) => (Number(column) === number ? [move] : []));
			const verdict = verdicts[number - 1];

			element.classList.toggle("best", best.includes(number));
			const contents = stack.length ? `From the bottom: ${stack.map((move) => names[move % 2]).join(", ")}` : "Empty";
			element.setAttribute("aria-description", verdict ? `${contents}. Hint: ${verdict}` : contents);
			cells.forEach((cell, below) => {
				/** @param {Cell} other */
				const isHere = (other) => other.column === number && other.row === below + 1;
				const isLast = stack[below] === moves.length - 1;
				const states = {
					last: isLast,
					landing: below === stack.length,
					winning: winning.some(isHere),
					doomed: stack[below] >= moves.length - undoing,
					marked: marked.some(isHere),
				};
				for (const [state, isOn] of Object.entries(states)) cell.classList.toggle(state, isOn);
				cell.dataset.verdict = (states.landing && verdict) || "";
				const side = `p${(stack[below] % 2) + 1}`;
				if (below >= stack.length) cell.replaceChildren();
				else if (!cell.querySelector(`.${side}`)) {
					cell.style.setProperty("--depth", `${ROWS - below}`);
					cell.replaceChildren(make("i", `disc ${side}${isLast && isNextMove ? " falling" : ""}`));
				}
			});
		}
	}
	return { columns: columns.map(({ element }) => element), draw };
}
