// Everything that a player can do besides dropping a disc. Buttons, keys, the menu and the help all come from this table.
/** @import {Level, State, Suggestion} from "./protocol.js" */
/** @import {Question} from "./text/questions.js" */
import { say } from "./session/news.js";
import { goTo, joinOtherHost, start } from "./session/joining.js";
import { answer, askFirst, takeHint } from "./session/play.js";
import { request } from "./session/requests.js";
import { beginPractice, beginReview, beginStudy } from "./session/study.js";
import { can, changed, liveState, session } from "./session/state.js";
import { isMyOffer, isOfferForMe, isOver, opponentOf, playerAfter } from "./snapshot.js";
import { roundOf } from "./storage/rounds.js";
import { isOn, turn } from "./storage/settings.js";
import { ROUND_NOT_OVER } from "./text/coach.js";
import { NOT_CONNECTED } from "./text/link.js";
import { DEVICES_FORGOTTEN, NO_OTHER_GAME, NO_SEAT_TO_ASK_FOR } from "./text/lobby.js";
import * as questions from "./text/questions.js";
import { muting, nextRound, REACTIONS } from "./text/table.js";
import { openDialog } from "./view/dialog.js";

/**
 * @typedef {object} Basics
 * @property {string | ((state: State) => string)} name
 * @property {string} [key] A capital stands for Shift and that letter. The first command that is available gets it.
 * @property {string} [help]
 * @property {"round" | "tables" | "you"} [menu] Its group in the menu, if it is there.
 * @property {"player" | "watcher"} [only] Nobody else is shown it.
 * @property {string} [needs] The request that the host must be willing to take.
 * @property {(state: State) => boolean} [applies] Whether it is of any use now, given that.
 * @property {boolean} [leavesDialogs] Its button closes nothing.
 * @property {(state: State) => Question | null} [asksFirst]
 */
/** `run` needs a table and its host, and `runAnywhere` does not. @typedef {Basics & ({run: (state: State) => void} | {runAnywhere: () => void})} Command */

/** @satisfies {Record<string, Command>} */
export const COMMANDS = {
	accept: {
		name: "Accept",
		key: "y",
		help: "Accept the open offer",
		needs: "answer",
		applies: isOfferForMe,
		run: () => answer(true),
	},
	decline: {
		name: "Decline",
		key: "n",
		help: "Decline it, or withdraw your own",
		needs: "answer",
		applies: isOfferForMe,
		leavesDialogs: true,
		run: () => answer(false),
	},
	withdraw: { name: "Withdraw", key: "n", needs: "answer", applies: isMyOffer, run: () => answer(false) },
	undo: {
		name: "Undo",
		key: "u",
		help: "Ask to take back the last move",
		only: "player",
		needs: "undo",
		applies: (state) => state.moves.length >= discsToUndo(state),
		run: (state) => request("undo", { discs: discsToUndo(state) }),
	},
	undoMine: {
		name: "Undo my move",
		key: "U",
		help: "Ask to go back to your own last move",
		menu: "round",
		only: "player",
		needs: "undo",
		applies: (state) => state.moves.length >= discsToMyMove(state),
		run: (state) => request("undo", { discs: discsToMyMove(state) }),
	},
	hint: {
		name: "Hint",
		key: "h",
		help: "Ask the engine for a good move",
		only: "player",
		needs: "hint",
		run: takeHint,
	},
	newRound: {
		name: nextRound,
		key: "r",
		help: "Ask for a new round",
		only: "player",
		needs: "new_round",
		run: () => request("new_round"),
	},
	swap: {
		name: "Swap seats",
		key: "R",
		help: "Ask for a new round that the other player starts",
		menu: "round",
		only: "player",
		needs: "new_round",
		run: () => request("new_round", { swap: true }),
	},
	review: {
		name: "Review",
		key: "v",
		help: "See where the finished round was decided",
		needs: "lesson",
		applies: isOver,
		run: review,
	},
	terms: { name: "Match or clock", menu: "round", only: "player", needs: "match", run: () => openDialog("terms") },
	allowHints: {
		name: ({ hints }) => (hints ? "Forbid hints" : "Allow hints"),
		key: "H",
		help: "Ask to forbid or allow hints",
		menu: "round",
		only: "player",
		needs: "allow_hints",
		run: ({ hints }) => request("allow_hints", { allow: !hints }),
	},
	resign: {
		name: "Resign",
		key: "x",
		help: "Give up this round",
		menu: "round",
		only: "player",
		needs: "resign",
		asksFirst: questions.resign,
		run: ({ round }) => request("resign", { round }),
	},
	react: {
		name: "React",
		key: "e",
		help: "Say good move, oops or good game",
		only: "player",
		needs: "react",
		run: () => openDialog("react"),
	},
	tables: {
		name: "Tables",
		key: "t",
		help: "See who plays where, and go there",
		menu: "tables",
		run: () => openDialog("tables"),
	},
	invite: {
		name: "Invite someone",
		key: "i",
		help: "Show how a friend joins",
		menu: "tables",
		run: () => openDialog("invitation"),
	},
	ownGame: {
		name: "Back to your game",
		key: "g",
		help: "Go to your seat at another table",
		applies: (state) => Boolean(suggested(state, "your_game")),
		asksFirst: questions.leaving,
		run: (state) => followOrSay(suggested(state, "your_game"), NO_OTHER_GAME),
	},
	playAnother: {
		name: "Play someone else",
		key: "p",
		help: "Find another opponent; this game is kept",
		menu: "tables",
		asksFirst: questions.leaving,
		run: () => goTo({ fresh: true }),
	},
	computer: {
		name: "Play the computer",
		key: "c",
		help: "Play the host's computer; this game is kept",
		menu: "tables",
		run: () => openDialog("computer"),
	},
	claim: {
		name: "Ask for a seat",
		key: "s",
		help: "Take a free seat, or ask for your own from a new device",
		menu: "tables",
		only: "watcher",
		applies: (state) => Boolean(suggested(state, "take_seat", "claim")),
		run: (state) => followOrSay(suggested(state, "take_seat", "claim"), NO_SEAT_TO_ASK_FOR),
	},
	sendAway: {
		name: "Free the other seat",
		menu: "tables",
		only: "player",
		needs: "send_away",
		run: () => request("send_away"),
	},
	practice: { name: "Practice", menu: "you", needs: "lesson", run: () => openStudy(beginPractice) },
	study: { name: "Study", menu: "you", needs: "lesson", run: () => openStudy(beginStudy) },
	history: { name: "History", menu: "you", runAnywhere: () => openDialog("history") },
	settings: { name: "Settings", menu: "you", runAnywhere: () => openDialog("settings") },
	rename: { name: "Change name", menu: "you", run: () => openDialog("rename") },
	changePlayer: { name: "Change player", menu: "you", runAnywhere: () => openDialog("who") },
	forgetDevices: {
		name: "Forget my other devices",
		menu: "you",
		needs: "forget_devices",
		asksFirst: () => questions.FORGET_DEVICES,
		run: () => request("forget_devices", {}, { onAccepted: () => say(DEVICES_FORGOTTEN) }),
	},
	mute: { name: "Mute reactions", key: "m", help: "Hide or show reactions", runAnywhere: toggleReactions },
	help: { name: "How to play", key: "?", help: "Show this", menu: "you", runAnywhere: () => openDialog("help") },
	menu: { name: "Menu", runAnywhere: () => openDialog("menu") },
	playHere: { name: "Play here", runAnywhere: start },
	joinAgain: { name: "Join again", runAnywhere: start },
	joinAsAnother: { name: "Join as another player", runAnywhere: () => openDialog("who") },
	joinOtherHost: { name: "Join this host", runAnywhere: joinOtherHost },
};

/** @type {Command[]} */
export const ALL_COMMANDS = Object.values(COMMANDS);

/** @param {Command} command */
export function nameOf({ name }) {
	if (typeof name === "string") return name;
	return session.view ? name(session.view.state) : "";
}

/** Whether it belongs on this person's page at all. @param {Command} command */
export function isShown(command) {
	const state = session.view?.state;
	if (!state) return "runAnywhere" in command;
	return !command.only || command.only === (state.you ? "player" : "watcher");
}

/** @param {Command} command */
export function isAvailable(command) {
	if ("runAnywhere" in command) return true;
	const state = liveState();
	if (!state || (command.needs && !can(command.needs))) return false;
	return command.applies?.(state) ?? true;
}

/** One that is not available runs too, so that the host can say why not. @param {Command} command */
export function perform(command) {
	if (command.asksFirst && isAvailable(command)) askFirst(command.asksFirst, () => runNow(command));
	else runNow(command);
}

/** @param {Command} command */
function runNow(command) {
	const state = liveState();
	if ("runAnywhere" in command) command.runAnywhere();
	else if (state) command.run(state);
	else say(NOT_CONNECTED);
	changed();
}

/** Shift counts only where it gives a letter a meaning of its own. @param {string} key @returns {Command | undefined} */
export function byKey(key) {
	const sharing = ALL_COMMANDS.filter((command) => command.key === key);
	if (!sharing.length && key !== key.toLowerCase()) return byKey(key.toLowerCase());
	return sharing.find(isAvailable) ?? sharing[0];
}

/** The command that follows a suggestion of the host's. @param {Suggestion} suggestion @returns {Command} */
export const following = (suggestion) => ({
	name: suggestion.label,
	asksFirst: questions.leaving,
	run: () => follow(suggestion),
});

/** @param {Level} level @param {string} name @returns {Command} */
export const playingComputer = (level, name) => ({
	name,
	asksFirst: questions.leaving,
	run: () => goTo({ computer: level }),
});

/** @param {string} reaction @returns {Command} */
export const reacting = (reaction) => ({
	name: REACTIONS[reaction],
	needs: "react",
	run: () => request("react", { reaction }),
});

/** The command that opens this page by another name of its host. @param {string} name @returns {Command} */
export const opening = (name) => ({ name: `Open ${name}`, runAnywhere: () => (location.hostname = name) });

/** @param {Suggestion} suggestion */
function follow(suggestion) {
	if (suggestion.request.type === "go") goTo(suggestion.request);
	else request(suggestion.request.type, suggestion.request);
}

/** @param {Suggestion | undefined} suggestion @param {string} otherwise */
function followOrSay(suggestion, otherwise) {
	if (suggestion) follow(suggestion);
	else say(otherwise);
}

/** @param {State} state @param {Suggestion["kind"][]} kinds */
function suggested(state, ...kinds) {
	return state.suggestions?.find(({ kind }) => kinds.includes(kind));
}

/** @param {State} state */
function discsToMyMove({ moves, you }) {
	return playerAfter(moves.length) === you ? 2 : 1;
}

/** Against the computer it goes back to one's own move, or the computer would only drop again. @param {State} state */
function discsToUndo(state) {
	return opponentOf(state)?.computer ? discsToMyMove(state) : 1;
}

/** @param {State} state */
function review(state) {
	if (isOver(state)) openStudy(() => beginReview(roundOf(state)));
	else say(ROUND_NOT_OVER);
}

/** @param {() => void} begin */
function openStudy(begin) {
	openDialog("study");
	begin();
}

function toggleReactions() {
	turn("reactions", !isOn("reactions"));
	say(muting(!isOn("reactions")));
}
