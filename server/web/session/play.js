// What a player does at the table that takes more than sending a request.
/** @import {State} from "../protocol.js" */
/** @import {Question} from "../text/questions.js" */
import { send } from "../link.js";
import { isFull, isMyOffer, opponentOf } from "../snapshot.js";
import { isOn } from "../storage/settings.js";
import { NO_OFFER, OFFER_CHANGED } from "../text/offers.js";
import { discLost, discOnItsWay, NOT_YOUR_TURN, tapAgain } from "../text/table.js";
import { say, speak, tell } from "./news.js";
import { request } from "./requests.js";
import { can, changed, liveState, session } from "./state.js";

/** Nobody can have read an offer sooner, so an earlier answer was meant for something else. */
export const TIME_TO_READ_OFFER_MS = 700;

/** A drop is answered far sooner over a link that works. */
const LATE_DISC_MS = 600;

/** @param {number} column */
export function drop(column) {
	const state = liveState();
	if (state && session.sentDisc) return;
	// The host would say the same, unless the opponent's move were under way and it called this one stale.
	if (state?.you && state.turn && state.turn !== state.you) {
		say(NOT_YOUR_TURN);
		return;
	}
	const disc = state && { column, game: state.game, round: state.round, moves: state.moves + column, isLate: false };
	const forget = () => session.sentDisc === disc && (session.sentDisc = null);
	if (disc) session.sentDisc = disc;
	request(
		"drop",
		{ column },
		{
			onAccepted: forget,
			onRefusal({ message }) {
				forget();
				say(message);
			},
		},
	);
	setTimeout(() => {
		if (!disc || session.sentDisc !== disc) return;
		disc.isLate = true;
		speak(discOnItsWay(column));
	}, LATE_DISC_MS);
}

/** Settles a drop by the state that shows it, or by the first of a new connection. @param {State} state @param {boolean} isFirst */
export function settleSentDisc(state, isFirst) {
	const disc = session.sentDisc;
	if (!disc) return;
	const hasArrived = state.game === disc.game && (state.round > disc.round || state.moves.startsWith(disc.moves));
	if (hasArrived || isFirst) session.sentDisc = null;
	if (!hasArrived && isFirst) tell([{ text: discLost(disc.column), topic: "board" }]);
}

/** A tap or a click, which a setting makes a first one only aim. @param {number} column */
export function tap(column) {
	const { view } = session;
	if (view && isOn("confirmDrops") && can("drop") && view.aim !== column && !isFull(view.state.moves, column)) {
		view.aim = column;
		point(column);
		say(tapAgain(column));
	} else {
		drop(column);
	}
}

let lastPoint = { column: /** @type {number | null} */ (null), moment: "" };

/** Shows the others where we aim, unless that is private. @param {number | null} column */
export function point(column) {
	const state = liveState();
	if (!state || !can("point")) return;
	// The others forget it when the board changes, or when they come anew.
	const moment = `${state.table} ${state.rev} ${opponentOf(state)?.online}`;
	const known = lastPoint.moment === moment ? lastPoint.column : null;
	const shown = isOn("sharePointer") && state.status === "playing" ? column : null;
	if (shown !== known) send({ type: "point", column: shown });
	lastPoint = { column: shown, moment };
}

/** @param {boolean} accept */
export function answer(accept) {
	const { view } = session;
	const offer = view?.state.offer;
	const isTooSoon = view && !isMyOffer(view.state) && performance.now() - view.offerAt < TIME_TO_READ_OFFER_MS;
	if (!offer) say(NO_OFFER);
	else if (accept && isTooSoon) say(OFFER_CHANGED);
	else request("answer", { offer: offer.id, accept });
}

export function takeHint() {
	const { view } = session;
	if (!view) return;
	view.hint = { is: "thinking" };
	request(
		"hint",
		{},
		{
			onRefusal({ message }) {
				view.hint = { is: "none" };
				say(message);
			},
		},
	);
}

/** Does it at once if there is nothing to ask. @param {(state: State) => Question | null} ask @param {() => void} then */
export function askFirst(ask, then) {
	const state = liveState();
	const question = state && ask(state);
	if (question) session.confirmation = { question, round: question.isAboutRound ? state.round : null, then };
	else then();
	changed();
}

/** Answers the open question. @param {boolean} yes */
export function confirm(yes) {
	const open = session.confirmation;
	session.confirmation = null;
	if (yes) open?.then();
	else if (open) say(open.question.otherwise);
	changed();
}
