// What a player is asked before something that is hard to take back.
/** @import {State} from "../protocol.js" */
import { isUnderWay, opponentOf, other } from "../snapshot.js";
import { name } from "./table.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} text
 * @property {string} yes
 * @property {string} no
 * @property {string} otherwise What holds if the answer is no.
 * @property {boolean} isAboutRound It is not asked any longer once the round has ended.
 */

export const BACK_AGAIN = "Leave this round? Go back once more to do so. The game is kept.";

/** @param {State} state */
const opponent = (state) => name(state, other(state.you ?? 1));

/** @param {State} state @returns {Question} */
export const resign = (state) => ({
	title: "Resign this round?",
	text: `${opponent(state)} wins it, and that cannot be undone.`,
	yes: "Yes, resign",
	no: "Keep playing",
	isAboutRound: true,
	otherwise: "You have not resigned.",
});

/** For every way out of a table. @param {State} state @returns {Question | null} */
export function leaving(state) {
	if (!isUnderWay(state)) return null;
	const isPerson = opponentOf(state)?.computer === undefined;
	return {
		title: "Leave this round?",
		text: `${isPerson ? `${opponent(state)} is here. ` : ""}The game is kept, and the list of tables leads back to it.`,
		yes: "Yes, leave",
		no: "Keep playing",
		isAboutRound: true,
		otherwise: "You stay at this table.",
	};
}

/** @type {Question} */
export const FORGET_DEVICES = {
	title: "Forget your other devices?",
	text: "Only this browser keeps your seats at this host. Any other phone or terminal must ask again.",
	yes: "Yes, forget them",
	no: "Keep them",
	isAboutRound: false,
	otherwise: "Your other devices keep your seats.",
};

/** @param {Question} question */
export const overtaken = (question) => `That round has ended meanwhile. ${question.otherwise}`;
