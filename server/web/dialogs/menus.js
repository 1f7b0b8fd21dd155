// The dialogs that list commands: the menu, the reactions, the computer's levels, and the keys in the help.
import { ALL_COMMANDS, playingComputer, reacting } from "../commands.js";
import { keyName, TIPS } from "../text/help.js";
import { LEVELS } from "../text/lobby.js";
import { REACTIONS } from "../text/table.js";
import { commandButton } from "../view/buttons.js";
import { byId, make } from "../view/dom.js";

// What cannot be done now keeps its place, so that nothing moves under a finger.
const groups = ["round", "tables", "you"].map((group) => {
	const buttons = ALL_COMMANDS.filter(({ menu }) => menu === group).map((command) => commandButton(command));
	const section = byId(`menu-${group}`);
	section.lastElementChild?.append(...buttons.map(({ element }) => element));
	return { section, buttons };
});

const reactions = Object.keys(REACTIONS).map((reaction) => commandButton(reacting(reaction)));
byId("reactions").append(...reactions.map(({ element }) => element));

const levels = LEVELS.map(({ level, name, about }) => {
	const button = commandButton(playingComputer(level, name), level === "auto" ? "primary" : "");
	button.element.append(make("span", "small", about));
	return button;
});
byId("levels").append(...levels.map(({ element }) => element));

byId("tips").append(...Object.values(TIPS).map((tip) => make("li", "", tip)));
for (const { key, help } of ALL_COMMANDS) {
	if (key && help) byId("keys").append(make("dt", "", make("kbd", "", keyName(key))), make("dd", "", help));
}

export function drawMenus() {
	for (const button of [...reactions, ...levels]) button.draw();
	for (const { section, buttons } of groups) {
		for (const button of buttons) button.draw();
		section.hidden = buttons.every(({ element }) => element.hidden);
	}
}
