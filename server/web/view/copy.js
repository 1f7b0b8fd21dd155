// Copy buttons. Over plain HTTP there is no clipboard API, only the older command.
import { say } from "../session/news.js";
import { COPY } from "../text/lobby.js";
import { button, field, setText } from "./dom.js";

const CONFIRMATION_MS = 2000;

/** Puts the button after that field. @param {string} id */
export function addCopyButton(id) {
	const input = field(id);
	const element = button(COPY.ready, () => {
		input.focus();
		input.setSelectionRange(0, input.value.length);
		if (!document.execCommand("copy")) {
			say(COPY.failed);
			return;
		}
		element.focus();
		setText(element, COPY.done);
		setTimeout(() => setText(element, COPY.ready), CONFIRMATION_MS);
	});
	element.setAttribute("aria-describedby", `${id}-label`);
	element.ariaLive = "polite";
	input.onfocus = () => input.select();
	input.after(element);
}
