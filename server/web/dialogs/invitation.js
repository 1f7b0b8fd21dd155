// How a friend gets to this table: an address for a browser, and a command for a terminal.
/** @import {State} from "../protocol.js" */
import { shield } from "../input/double_press.js";
import { expectGuest, linkOptions } from "../session/joining.js";
import { session } from "../session/state.js";
import { joined } from "../text/grammar.js";
import { INVITATION } from "../text/lobby.js";
import { addCopyButton } from "../view/copy.js";
import { closeDialog, isOpen, whenOpening } from "../view/dialog.js";
import { byId, field, setText } from "../view/dom.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** Quoted, where need be, so that it can be pasted into a shell. @param {string} word */
function shellWord(word) {
	if (/^[\p{L}\p{N}_.:-]+$/u.test(word)) return word;
	return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

/** After a space, a value with a leading hyphen would be read as a flag. @param {[string, string]} option */
const flag = ([name, value]) => `--${name}${value.startsWith("-") ? "=" : " "}${shellWord(value)}`;

/** It was opened to fill the other seat. */
let isForOpponent = false;

/** @param {State} state */
function show(state) {
	const options = linkOptions(state);
	const address = shellWord(`${location.hostname}:${location.port || 80}`);
	const command = ["four join", address, ...[...options].map(flag)].join(" ");
	for (const [id, text] of Object.entries({ address: `${location.origin}/?${options}`, command })) {
		if (field(id).value !== text) field(id).value = text;
	}
	const code = state.private && (state.code ? INVITATION.withCode(state.code) : INVITATION.codeNeeded);
	setText(byId("invitation-note"), joined([code, LOOPBACK.test(location.hostname) && INVITATION.loopback]));
}

export function drawInvitation() {
	const state = session.view?.state;
	if (!state || !isOpen("invitation")) return;
	if (isForOpponent && state.status !== "waiting") {
		shield(byId("invitation").getBoundingClientRect());
		closeDialog("invitation");
	} else {
		show(state);
	}
}

whenOpening("invitation", () => {
	isForOpponent = session.view?.state.status === "waiting";
	expectGuest();
});
addCopyButton("address");
addCopyButton("command");
