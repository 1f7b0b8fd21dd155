// Changing one's name.
import { say } from "../session/feed.js";
import { me, rename } from "../session/joining.js";
import { nameProblem, renamed } from "../text/lobby.js";
import { closeDialog, whenOpening } from "../view/dialog.js";
import { field, onSubmit, showProblem } from "../view/dom.js";

whenOpening("rename", () => {
	field("new-name").value = me.name;
	showProblem("new-name", "");
});
field("new-name").onfocus = () => field("new-name").select();

onSubmit("renaming", () => {
	const name = field("new-name").value.trim();
	const problem = nameProblem(name);
	showProblem("new-name", problem);
	if (problem) return;
	rename(name, {
		onRefusal: ({ message }) => showProblem("new-name", message),
		onAccepted() {
			closeDialog("rename");
			say(renamed(name));
		},
	});
});
