// Choosing which of this browser's players this tab is, or adding one.
import { playAs } from "../session/joining.js";
import { askFirst } from "../session/play.js";
import { knownPlayers, unusedPlayer } from "../storage/players.js";
import * as lobby from "../text/lobby.js";
import { leaving } from "../text/questions.js";
import { closeDialogs, whenOpening } from "../view/dialog.js";
import { button, byId, field, onSubmit, showProblem } from "../view/dom.js";

/** @param {number} number @param {string} [newName] */
function choose(number, newName) {
	askFirst(leaving, () => {
		closeDialogs();
		field("name").value = "";
		playAs(number, newName);
	});
}

whenOpening("who", () => {
	const buttons = knownPlayers().map(({ number, name }) => button(lobby.playAs(name), () => choose(number)));
	byId("known").replaceChildren(...buttons);
	field("new-player").value = "";
	showProblem("new-player", "");
});
onSubmit("adding", () => {
	const name = field("new-player").value.trim();
	const problem = lobby.nameProblem(name);
	showProblem("new-player", problem);
	if (!problem) choose(unusedPlayer(), name);
});
