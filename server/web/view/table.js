// Draws the table: the headline, the board, the notes under it, and the bar of buttons.
/** @import {TableView} from "../session/state.js" */
import { COMMANDS } from "../commands.js";
import { board } from "../input/columns.js";
import { can, session } from "../session/state.js";
import { isBlank, isOfferForMe, isOver } from "../snapshot.js";
import { storageFault } from "../storage/saved.js";
import { isOn } from "../storage/settings.js";
import { hint, outlooks } from "../text/coach.js";
import { joined } from "../text/grammar.js";
import { HOST_SILENT, STORAGE, title, trouble } from "../text/link.js";
import { openOffer } from "../text/offers.js";
import * as text from "../text/table.js";
import { commandButton } from "./buttons.js";
import { byId, setText } from "./dom.js";

const bar = {
	computer: commandButton(COMMANDS.computer),
	terms: commandButton(COMMANDS.terms),
	undo: commandButton(COMMANDS.undo),
	hint: commandButton(COMMANDS.hint),
	review: commandButton(COMMANDS.review),
	newRound: commandButton(COMMANDS.newRound),
	react: commandButton(COMMANDS.react),
};
byId("bar").append(...Object.values(bar).map(({ element }) => element));
byId("top").append(commandButton(COMMANDS.menu).element);

/** The page will not return to the table by itself. */
const hasLeft = () => ["replaced", "removed", "other_host"].includes(session.link);

export function drawTable() {
	const { view, link } = session;
	const state = view?.state;
	const fault = link === "up" ? null : trouble(link, session.localName);
	const standing = view ? text.standing(view.state, view.foundOver) : "";
	const headline = session.welcome ? "" : (fault?.headline ?? standing);
	const question = !fault && state?.offer && isOfferForMe(state) && openOffer(state, state.offer);
	document.title = title(question || headline);
	setText(byId("standing"), headline);
	byId("standing").classList.toggle("mine", can("drop"));
	const notes = fault ? [fault.note] : view ? notesOn(view) : [];
	const disc = !hasLeft() && session.sentDisc?.isLate && text.discOnItsWay(session.sentDisc.column);
	setText(byId("notes"), joined([...notes, disc, storageFault && STORAGE[storageFault]], "\n"));
	setText(byId("place"), state ? text.place(state) : "");
	setText(byId("totals"), state && state.status !== "waiting" ? text.totals(state) : "");
	setText(byId("advice"), view && !fault ? advice(view) : "");
	byId("board").classList.toggle("blank", Boolean(state && isBlank(state)));
	byId("board").classList.toggle("offline", Boolean(fault));
	// Where the first tap only aims, the second is meant.
	for (const column of board.columns) column.classList.toggle("repeats", isOn("confirmDrops"));
	board.draw(view ? picture(view) : { moves: "", names: [] });
	drawBar();
}

/** @param {TableView} view */
function notesOn({ state, silentSince }) {
	return [text.watching(state), text.resultNote(state), silentSince ? HOST_SILENT : text.holdUp(state)];
}

/** @param {TableView} view */
function advice(view) {
	if (view.hint.is === "given") return hint(view.hint);
	return view.hint.is === "thinking" ? text.THINKING : "";
}

/** @param {TableView} view @returns {import("./board.js").Picture} */
function picture(view) {
	const { moves, winning, swapped, offer, you } = view.state;
	const given = view.hint.is === "given" ? view.hint : null;
	return {
		moves,
		winning,
		swapped,
		names: text.names(view.state),
		undoing: offer?.kind === "undo" ? offer.discs : 0,
		mover: can("drop") || session.sentDisc ? you : null,
		aim: view.aim,
		sent: session.sentDisc?.isLate ? session.sentDisc.column : undefined,
		pointers: view.pointers,
		...(given && { marked: given.cells, best: [given.best], outlooks: outlooks(given) }),
	};
}

function drawBar() {
	const state = session.view?.state;
	const isAlone = Boolean(state?.you && state.status === "waiting") && !hasLeft();
	const isWanted = Boolean(state && state.status !== "waiting") && !hasLeft();
	const over = Boolean(state && isOver(state));
	bar.computer.draw(isAlone);
	bar.terms.draw(isAlone);
	bar.undo.draw(isWanted);
	bar.hint.draw(isWanted && !over);
	bar.review.draw(isWanted && over);
	bar.newRound.draw(isWanted);
	bar.react.draw(isWanted);
	bar.newRound.element.classList.toggle("primary", over && can("new_round"));
}
