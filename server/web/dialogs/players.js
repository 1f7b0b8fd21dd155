// This browser's players: choosing which one this tab is, adding one, and changing a name.
import { me, playAs, rename } from "../session/joining.js";
import { say } from "../session/news.js";
import { askFirst } from "../session/play.js";
import { knownPlayers, unusedPlayer } from "../storage/players.js";
import * as lobby from "../text/lobby.js";
import { leaving } from "../text/questions.js";
import { closeDialog, closeDialogs, whenOpening } from "../view/dialog.js";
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

whenOpening("rename", () => {
	field("new-name").value = me.name;
	showProblem("new-name", "");
});
field("new-name").onfocus = () => field("new-name").select();

onSubmit("renaming", () => {
	const name = field("new-name").value.trim();
	const problem = lobby.nameProblem(name);
	showProblem("new-name", problem);
	if (problem) return;
	rename(name, {
		onRefusal: ({ message }) => showProblem("new-name", message),
		onAccepted() {
			closeDialog("rename");
			say(lobby.renamed(name));
		},
	});
});
