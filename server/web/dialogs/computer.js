// Choosing how well the host's computer plays.
import { perform } from "../commands.js";
import { goTo } from "../session/joining.js";
import { LEVELS } from "../text/lobby.js";
import { leaving } from "../text/questions.js";
import { closeDialogs } from "../view/dialog.js";
import { button, byId, make } from "../view/dom.js";

for (const { level, name, about } of LEVELS) {
	const play = () => {
		closeDialogs();
		perform({ name, asksFirst: leaving, run: () => goTo({ computer: level }) });
	};
	const element = button(name, play, level === "auto" ? "primary" : "");
	element.append(make("span", "small", about));
	byId("levels").append(element);
}
