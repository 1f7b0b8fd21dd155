// Sentences about matches, clocks and games from other hosts.
/** @import {CarriedGame, Match, Terms, TimeControl} from "../protocol.js" */
import { other, PLAYERS } from "../snapshot.js";
import { count, isolate, joined, withoutIsolates } from "./grammar.js";

const DAY_MS = 86_400_000;

/** @param {number} seconds */
const duration = (seconds) => (seconds % 60 ? count(seconds, "second") : count(seconds / 60, "minute"));

/** As players write it: minutes, and the seconds that a disc adds. @param {TimeControl} control */
export const timeControl = ({ seconds, increment }) => `${seconds % 60 ? `${seconds}s` : seconds / 60}+${increment}`;

/** To follow "play". @param {Terms} wanted */
export function terms({ best_of, clock }) {
	const increment = clock?.increment ? `, plus ${count(clock.increment, "second")} a disc` : "";
	const time = clock && `${duration(clock.seconds)} each${increment}`;
	if (best_of) return joined([`a best of ${best_of}`, time], ", with ");
	return time ? `with a clock of ${time}` : "without a match or a clock";
}

/** @param {Terms} agreed */
export const termsSet = (agreed) =>
	agreed.best_of || agreed.clock ? `The game goes on as agreed: ${terms(agreed)}.` : "It is open play again.";

/** @param {Terms} chosen @param {boolean} isBoardEmpty */
export const proposal = (chosen, isBoardEmpty) =>
	`Play ${terms(chosen)}, ${isBoardEmpty ? "from this board" : "from a new round"}.`;

/** With nobody to ask, terms hold at once. @param {boolean} isAlone */
export const proposing = (isAlone) => (isAlone ? "Set" : "Propose");

/** Whole seconds, rounded up, so that 0:00 means that the time is gone. @param {number} ms */
export function timeLeft(ms) {
	const seconds = Math.ceil(ms / 1000);
	return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/** @param {Match} match @param {string[]} names @param {number | null} you */
export function matchNote({ winner, wins, match_point }, names, you) {
	if (winner) {
		const score = `${wins[winner - 1]}–${wins[other(winner) - 1]}`;
		return `${winner === you ? "You win" : `${names[winner - 1]} wins`} the match, ${score}!`;
	}
	if (match_point.length === 2) return "Match point for both.";
	return match_point.map((player) => `Match point for ${player === you ? "you" : names[player - 1]}.`).join("");
}

/** @param {number} secondsSince1970 */
function day(secondsSince1970) {
	const then = new Date(secondsSince1970 * 1000);
	const daysAgo = Math.round((new Date().setHours(0, 0, 0, 0) - new Date(then).setHours(0, 0, 0, 0)) / DAY_MS);
	if (Number.isNaN(daysAgo)) return "an unknown day";
	return ["today", "yesterday"][daysAgo] ?? then.toLocaleDateString("en-GB", { dateStyle: "medium" });
}

/** Everything that agreeing would bring. @param {CarriedGame} game @param {string[]} names Who would have each side. */
export function carriedGame(game, names) {
	const { match, clock } = game;
	const called = (/** @type {number} */ side) => {
		const formerly = game.names[side - 1];
		return joined([names[side - 1], withoutIsolates(names[side - 1]) !== formerly && `(as ${isolate(formerly)})`]);
	};
	const score = PLAYERS.map((side) => `${called(side)} ${game.wins[side - 1]}`);
	const when = game.played_at && `from ${day(game.played_at)}`;
	return joined([
		`${joined([...score, game.draws && count(game.draws, "draw"), `round ${game.round}`, when], ", ")}.`,
		match && `Best of ${match.best_of}, at ${match.wins.join("–")}.`,
		clock && `Clock ${timeControl(clock)}, with ${clock.left_ms.map(timeLeft).join(" and ")} left.`,
	]);
}
