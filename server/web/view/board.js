// Draws a board by stacking the discs of a move list. The host says which cells win.
/** @import {Cell} from "../protocol.js" */
import { colourOf, COLUMNS, playerAfter, ROWS } from "../snapshot.js";
import { columnContents } from "../text/table.js";
import { fill, make } from "./dom.js";

/**
 * @typedef {object} Picture
 * @property {string} moves
 * @property {string[]} names
 * @property {boolean} [swapped] Player 1 has the second colour.
 * @property {Cell[]} [winning]
 * @property {Cell[]} [marked] The cells that the coach speaks of.
 * @property {number[]} [best] The columns that it advises.
 * @property {({kind: string, words: string} | null)[]} [outlooks] What dropping in each column leads to.
 * @property {string} [line] Moves that would follow. They are numbered, and fall one by one.
 * @property {"mistake" | "praise"} [verdict] On the last of `moves`.
 * @property {number} [undoing] How many discs the open offer would remove.
 * @property {number | null} [mover] The player whose disc a press would drop.
 * @property {number | null} [aim] The column that waits for a second tap.
 * @property {number} [sent] The column of a disc that is on its way to the host.
 * @property {Map<number, number | null>} [pointers] The column that each other player points at.
 */

/** @param {HTMLElement} root @param {"button" | "div"} tag The element for a column. */
export function createBoard(root, tag) {
	const columns = COLUMNS.map((number) => {
		const cells = Array.from({ length: ROWS }, () => make("span", "cell"));
		const element = make(tag, "column", make("span", "label", `${number}`), ...[...cells].reverse());
		if (tag === "button") element.ariaLabel = `Column ${number}`;
		return { number, cells, element };
	});
	root.append(...columns.map(({ element }) => element));
	/** @type {string | undefined} */
	let drawnMoves;

	/** @param {Picture} picture */
	function draw(picture) {
		const { moves, line = "", winning = [], mover, swapped } = picture;
		const isNextMove = moves.slice(0, -1) === drawnMoves;
		drawnMoves = moves;
		root.classList.toggle("won", winning.length > 0 && !picture.verdict);
		root.classList.toggle("explained", Boolean(picture.verdict));
		root.dataset.mover = mover ? `${colourOf(mover, swapped)}` : "";
		for (const { number, cells, element } of columns) {
			const stack = [...(moves + line)].flatMap((column, move) => (Number(column) === number ? [move] : []));
			drawColumn(element, number, stack, picture);
			cells.forEach((cell, below) => {
				markCell(cell, { column: number, row: below + 1 }, stack, picture);
				drawDisc(cell, below, stack[below], picture, isNextMove);
			});
		}
	}
	return { columns: columns.map(({ element }) => element), draw };
}

/** @param {HTMLElement} element @param {number} number @param {number[]} stack @param {Picture} picture */
function drawColumn(element, number, stack, { moves, names, best = [], outlooks, aim, sent, pointers, swapped }) {
	const pointing = [...(pointers ?? [])].find(([, column]) => column === number);
	element.classList.toggle("best", best.includes(number));
	element.classList.toggle("aimed", aim === number || sent === number);
	element.dataset.pointer = pointing ? `${colourOf(pointing[0], swapped)}` : "";
	const owners = stack.filter((move) => move < moves.length).map((move) => names[move % 2]);
	element.setAttribute("aria-description", columnContents(owners, outlooks?.[number - 1]?.words));
}

/** @param {HTMLElement} element @param {Cell} cell @param {number[]} stack @param {Picture} picture */
function markCell(element, cell, stack, { moves, winning = [], marked = [], outlooks, undoing = 0, verdict }) {
	const isHere = (/** @type {Cell} */ { column, row }) => column === cell.column && row === cell.row;
	const move = stack[cell.row - 1];
	const states = {
		last: move === moves.length - 1,
		landing: cell.row === stack.length + 1,
		winning: winning.some(isHere),
		doomed: undoing > 0 && move >= moves.length - undoing,
		marked: marked.some(isHere),
	};
	for (const [state, isOn] of Object.entries(states)) element.classList.toggle(state, isOn);
	const outlook = states.landing ? outlooks?.[cell.column - 1] : null;
	element.dataset.outlook = outlook?.kind ?? "";
	element.dataset.words = outlook?.words ?? "";
	element.dataset.verdict = (states.last && verdict) || "";
}

/** @param {HTMLElement} cell @param {number} below @param {number | undefined} move @param {Picture} picture @param {boolean} isNextMove */
function drawDisc(cell, below, move, { moves, line, swapped }, isNextMove) {
	if (move === undefined) {
		fill(cell, "", () => []);
		return;
	}
	const colour = `p${colourOf(playerAfter(move), swapped)}`;
	const order = move - moves.length + 1;
	fill(cell, order > 0 ? `${colour} ${moves} ${line}` : colour, () => {
		const disc = make("i", `disc ${colour}`);
		disc.style.setProperty("--depth", `${ROWS - below}`);
		disc.classList.toggle("falling", order === 0 && isNextMove);
		if (order > 0) {
			disc.classList.add("foretold");
			disc.dataset.order = `${order}`;
			disc.style.setProperty("--order", `${order}`);
		}
		return [disc];
	});
}
