// Buttons that stand for commands.
/** @import {Command} from "../commands.js" */
import { isAvailable, isShown, nameOf, perform } from "../commands.js";
import { keyName } from "../text/help.js";
import { closeDialogs } from "./dialog.js";
import { make, setText } from "./dom.js";

/** @typedef {{element: HTMLElement, draw: (isWanted?: boolean) => void}} CommandButton */

/** @param {Command} command @returns {CommandButton} */
export function commandButton(command, className = "") {
	const label = make("span", "");
	const element = make("button", className, label);
	if (command.key) element.ariaKeyShortcuts = keyName(command.key);
	element.onclick = ({ detail }) => {
		if (!command.leavesDialogs) closeDialogs();
		// A clicked button keeps no unseen focus, where a later Enter would press it again.
		if (detail && document.activeElement instanceof HTMLElement) document.activeElement.blur();
		perform(command);
	};
	function draw(isWanted = true) {
		setText(label, nameOf(command));
		element.hidden = !isWanted || !isShown(command);
		// It still takes a press, and says why that does nothing.
		element.setAttribute("aria-disabled", `${!isAvailable(command)}`);
	}
	draw();
	return { element, draw };
}
