// The question before something that is hard to take back. Enter and Esc both say no.
import { shield } from "../input/double_press.js";
import { confirm } from "../session/play.js";
import { session } from "../session/state.js";
import { closeDialog, openDialogOver, whenClosed } from "../view/dialog.js";
import { byId, setText } from "../view/dom.js";

/** @type {typeof session.confirmation} */
let shown = null;

export function drawQuestion() {
	const { confirmation } = session;
	if (confirmation === shown) return;
	shown = confirmation;
	if (!confirmation) {
		// It may be closing by itself, with a finger on its way to an answer.
		shield(byId("answers").getBoundingClientRect());
		closeDialog("question");
		return;
	}
	const { title, text, yes, no } = confirmation.question;
	setText(byId("question-title"), title);
	setText(byId("question-text"), text);
	setText(byId("yes"), yes);
	setText(byId("no"), no);
	openDialogOver("question");
}

byId("yes").onclick = () => confirm(true);
byId("no").onclick = () => confirm(false);
whenClosed("question", () => confirm(false));
