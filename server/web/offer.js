// The open offer. Each gets new buttons, unfocused, so that no press meant for something else agrees to it.
import { focusColumn } from "./controls.js";
import { button, byId, make } from "./dom.js";
import { isMyOffer, request, session } from "./session.js";
import { asking } from "./words.js";

const TIME_TO_READ_MS = 700;
let shown = "";

export function drawOffer() {
	const { state, link } = session;
	const offer = link === "up" && state?.offer;
	const identity = offer ? `${state.table} ${offer.id}` : "";
	if (identity === shown) return;
	shown = identity;
	const panel = byId("offer");
	if (panel.querySelector(":focus-visible")) focusColumn();
	panel.replaceChildren();
	if (!offer) return;

	/** @param {string} text @param {boolean} accept */
	const answer = (text, accept) => {
		const element = button(
			text,
			() => {
				session.answered = offer.id;
				request("answer", { offer: offer.id, accept });
			},
			accept ? "primary" : "",
		);
		element.ariaKeyShortcuts = accept ? "y" : "n";
		element.toggleAttribute("disabled", true);
		setTimeout(() => element.removeAttribute("disabled"), TIME_TO_READ_MS);
		return element;
	};
	const answers = make("div", "row");
	if (isMyOffer(state)) answers.append(answer("Withdraw", false));
	else if (state.you) answers.append(answer("Decline", false), answer("Accept", true));
	panel.append(make("p", "", asking(state, offer)), answers);
}
