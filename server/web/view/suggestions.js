// For someone who is not at a game: what the host suggests, the best first.
/** @import {Command} from "../commands.js" */
/** @import {State} from "../protocol.js" */
import { COMMANDS, following, isAvailable, nameOf, opening } from "../commands.js";
import { shield } from "../input/double_press.js";
import { liveState, session } from "../session/state.js";
import { isMyOffer } from "../snapshot.js";
import { whySuggested } from "../text/lobby.js";
import { commandButton } from "./buttons.js";
import { byId, fill, make } from "./dom.js";

const MOST_SUGGESTIONS = 3;

/** @typedef {{commands: Command[], why?: string, isUrged: boolean}} Suggestions */

export function drawSuggestions() {
	const { commands, why = "", isUrged } = toShow();
	const panel = byId("suggestions");
	fill(panel, JSON.stringify([commands.map(nameOf), liveState()?.suggestions, why, isUrged]), () => {
		const old = panel.querySelector(".row");
		if (old) shield(old.getBoundingClientRect());
		const buttons = commands.map((command, index) => commandButton(command, isUrged && !index ? "primary" : ""));
		return buttons.length ? [make("p", "", why), make("div", "row", ...buttons.map(({ element }) => element))] : [];
	});
}

/** @returns {Suggestions} */
function toShow() {
	const state = liveState();
	if (session.link === "replaced") return { commands: [COMMANDS.playHere, COMMANDS.joinAsAnother], isUrged: true };
	if (session.link === "removed") return { commands: [COMMANDS.joinAgain], isUrged: false };
	if (session.link === "blocked" && session.localName) return { commands: [opening(session.localName)], isUrged: true };
	if (session.link === "other_host") return { commands: [COMMANDS.joinOtherHost], isUrged: true };
	return state && !isMyOffer(state) ? toShowAt(state) : { commands: [], isUrged: false };
}

/** @param {State} state @returns {Suggestions} */
function toShowAt(state) {
	const suggestions = state.suggestions ?? [];
	const commands = suggestions.slice(0, MOST_SUGGESTIONS).map(following);
	if (state.you && state.status === "waiting") commands.push(COMMANDS.invite);
	if (isAvailable(COMMANDS.sendAway)) commands.push(COMMANDS.sendAway);
	const [best] = suggestions;
	// A player whose opponent has stepped out for a moment is not urged to leave.
	const isUrged = !state.you || best?.kind !== "new_game";
	return { commands, why: best && whySuggested(best), isUrged };
}
