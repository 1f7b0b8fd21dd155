// Sentences about past rounds.
/** @import {Total} from "../storage/games.js" */
/** @import {PastRound, Round} from "../storage/rounds.js" */
import { forfeiter, other } from "../snapshot.js";
import { count, distinct, joined } from "./grammar.js";

export const REVIEW = "Review";

const DATE = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

/** @param {string[]} names @param {Round} result */
function forfeit(names, result) {
	const loser = forfeiter(result);
	return loser && `${names[loser - 1]} ${result.reason === "time" ? "ran out of time" : "resigned"}`;
}

/** @param {Round} round */
export function outcome({ names, winner }) {
	const called = distinct(names);
	return winner ? `${called[winner - 1]} beat ${called[other(winner) - 1]}` : `${called.join(" and ")} drew`;
}

/** With the cause first, where the board does not show it. @param {Round} round */
export function ending(round) {
	const called = distinct(round.names);
	const cause = forfeit(called, round);
	return cause && round.winner ? `${cause}, so ${called[round.winner - 1]} won` : outcome(round);
}

/** @param {PastRound} round */
export const length = (round) =>
	joined([`Round ${round.round}`, count(round.moves.length, "move"), forfeit(distinct(round.names), round)], " · ");

/** @param {number | null} secondsSince1970 */
export function when(secondsSince1970) {
	const date = new Date((secondsSince1970 ?? NaN) * 1000);
	return Number.isNaN(date.getTime()) ? "" : DATE.format(date);
}

/** What the two numbers of a total leave out. @param {Total} total */
export const besides = ({ draws, unlisted }) =>
	joined(
		[draws && count(draws, "draw"), unlisted && `${count(unlisted, "round")} played elsewhere, not listed`],
		" · ",
	);
