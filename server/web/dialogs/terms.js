// Proposing a match, a clock, both, or a return to open play.
/** @import {Terms} from "../protocol.js" */
import { request } from "../session/requests.js";
import { session } from "../session/state.js";
import { proposal, proposing, timeControl } from "../text/terms.js";
import { closeDialog, whenOpening } from "../view/dialog.js";
import { byId, make, onSubmit, setText } from "../view/dom.js";

const form = /** @type {HTMLFormElement} */ (byId("proposing"));

/** @param {string} name */
const choices = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));

/** @returns {Terms} */
function chosen() {
	const [seconds, increment] = choices("clock").value.split("+").map(Number);
	return { best_of: Number(choices("rounds").value) || null, clock: seconds ? { seconds, increment } : null };
}

function describe() {
	const state = session.view?.state;
	setText(byId("proposal"), proposal(chosen(), !state?.moves));
	setText(byId("propose"), proposing(state?.status === "waiting"));
	setText(byId("terms-problem"), "");
}

/** A terminal can agree on terms that are not among ours. They get a place of their own. @param {string} name @param {string} value @param {string} label */
function select(name, value, label) {
	const inputs = /** @type {HTMLInputElement[]} */ ([...choices(name)]);
	if (!inputs.some((input) => input.value === value)) {
		const input = Object.assign(make("input", ""), { type: "radio", name, value });
		inputs[0].closest(".choices")?.append(make("label", "agreed", input, label));
	}
	choices(name).value = value;
}

whenOpening("terms", () => {
	const { match, clock } = session.view?.state ?? {};
	for (const label of form.querySelectorAll(".agreed")) label.remove();
	form.reset();
	if (match || clock) {
		select("rounds", `${match?.best_of ?? 0}`, `${match?.best_of}`);
		select("clock", clock ? `${clock.seconds}+${clock.increment}` : "0", clock ? timeControl(clock) : "");
	}
	describe();
});
form.onchange = describe;
onSubmit("proposing", () =>
	request("match", chosen(), {
		onAccepted: () => closeDialog("terms"),
		onRefusal: ({ message }) => setText(byId("terms-problem"), message),
	}),
);
