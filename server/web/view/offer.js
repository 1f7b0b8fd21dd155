// The open offer. Each gets new buttons, unfocused, so that no press meant for something else agrees to it.
/** @import {Offer, State} from "../protocol.js" */
import { COMMANDS } from "../commands.js";
import { shield } from "../input/double_press.js";
import { TIME_TO_READ_OFFER_MS } from "../session/play.js";
import { liveState } from "../session/state.js";
import { isMyOffer, isOfferForMe, offerKey } from "../snapshot.js";
import { carriedNames, moveList, openOffer, smallPrint } from "../text/offers.js";
import { createBoard } from "./board.js";
import { commandButton } from "./buttons.js";
import { topDialog } from "./dialog.js";
import { byId, fill, make } from "./dom.js";

const panel = byId("offer");
/** Where the page was before it scrolled for the open offer. @type {number | null} */
let scrolledFrom = null;

export function drawOffer() {
	const state = liveState();
	const offer = state?.offer;
	let isNew = false;
	fill(panel, state && offer ? offerKey(state) : "", () => {
		isNew = true;
		const answers = panel.querySelector(".row");
		if (answers) shield(answers.getBoundingClientRect());
		if (panel.querySelector(":focus-visible")) byId("board").focus({ preventScroll: true });
		return state && offer ? contents(state, offer) : [];
	});
	// One that waits for this player's answer follows them into any dialog.
	const home = (state && isOfferForMe(state) && topDialog()) || byId("dock");
	if (panel.parentElement !== home) home.append(panel);
	const hasRoomAbove = home.getBoundingClientRect().top > panel.offsetHeight;
	panel.classList.toggle("above", home instanceof HTMLDialogElement && (hasRoomAbove || home.id === "question"));
	panel.classList.toggle("claim", offer?.kind === "seat");
	if (isNew) uncoverBoard();
}

/** On a low screen, or with large text, the offer lies over the board. This scrolls the board's foot into sight until it goes. */
function uncoverBoard() {
	if (scrolledFrom !== null) scrollTo(0, scrolledFrom);
	const [offer, board] = [panel, byId("board")].map((element) => element.getBoundingClientRect());
	const isCovered = panel.matches("#dock > :not(:empty)") && board.right > offer.left && board.bottom > offer.top;
	scrolledFrom = isCovered ? scrollY : null;
	if (isCovered) scrollBy(0, Math.ceil(board.bottom - offer.top));
}

/** @param {State} state @param {Offer} offer */
function contents(state, offer) {
	const words = make(
		"div",
		"",
		make("p", "title", openOffer(state, offer)),
		make("p", "small", smallPrint(state, offer)),
	);
	const subject = make("div", "subject", ...(offer.kind === "continue" ? [preview(state, offer)] : []), words);
	if (isMyOffer(state)) return [subject, make("div", "row", commandButton(COMMANDS.withdraw).element)];
	if (!isOfferForMe(state)) return [subject];
	const answers = [commandButton(COMMANDS.decline).element, commandButton(COMMANDS.accept, "primary").element];
	for (const answer of answers) {
		answer.toggleAttribute("disabled", true);
		setTimeout(() => answer.removeAttribute("disabled"), TIME_TO_READ_OFFER_MS);
	}
	return [subject, make("div", "row", ...answers)];
}

/** @param {State} state @param {Offer & {kind: "continue"}} offer */
function preview(state, offer) {
	const { moves, swapped } = offer.game;
	const element = Object.assign(make("div", "board tiny"), {
		role: "img",
		ariaLabel: moveList(moves),
	});
	createBoard(element, "div").draw({ moves, swapped, names: carriedNames(state, offer) });
	return element;
}
