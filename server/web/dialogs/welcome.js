// The first screen: a name, and a private host's code.
import { opening } from "../commands.js";
import { enter, me } from "../session/joining.js";
import { session } from "../session/state.js";
import { knownPlayers } from "../storage/players.js";
import { joined } from "../text/grammar.js";
import { trouble } from "../text/link.js";
import { commandButton } from "../view/buttons.js";
import { closeDialog, isOpen, openDialog, openDialogOver, whenOpening } from "../view/dialog.js";
import { byId, field, fill, onSubmit, setText, showProblem } from "../view/dom.js";

/** The field that each refusal is about. @type {Record<string, string | undefined>} */
const FIELDS = { bad_name: "name", code_required: "code", wrong_code: "code" };

/** @type {typeof session.welcome} */
let shown = null;

export function drawWelcome() {
	const { welcome, hello, link, localName } = session;
	if (!welcome) {
		closeDialog("welcome");
		return;
	}
	if (!isOpen("welcome")) openDialog("welcome");
	const { refusal } = welcome;
	const faulty = refusal && FIELDS[refusal.code];
	if (faulty === "code" || (hello?.private && (!me.code || (refusal && !faulty)))) byId("code-field").hidden = false;
	for (const id of ["name", "code"]) showProblem(id, refusal && faulty === id ? refusal.message : "");
	const fault = link !== "up" && trouble(link, localName).note;
	setText(byId("welcome-problem"), joined([!faulty && refusal?.message, fault]));
	const otherName = link === "blocked" ? localName : "";
	fill(byId("other-name"), otherName, () => (otherName ? [commandButton(opening(otherName)).element] : []));
	if (faulty && welcome !== shown) {
		field(faulty).focus();
		field(faulty).select();
	}
	shown = welcome;
}

whenOpening("welcome", () => {
	field("name").value ||= me.name;
	byId("known-player").hidden = !knownPlayers().some(({ name }) => name !== me.name);
});
onSubmit("enter", () => enter(field("name").value, field("code").value));
byId("known-player").onclick = () => openDialogOver("who");
