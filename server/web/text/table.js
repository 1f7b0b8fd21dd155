// Sentences about a table as it stands.
/** @import {SeatSummary, State} from "../protocol.js" */
import { forfeiter, isBlank, isOver, opponentOf, other, PLAYERS } from "../snapshot.js";
import { computerName, count, distinct, isolate, joined, withoutIsolates } from "./grammar.js";
import { matchNote, timeControl } from "./terms.js";

/** What a host calls the table of someone who is at none. */
const NO_TABLE = "table-0";

export const NOT_YOUR_TURN = "It is not your turn.";
export const THINKING = "The engine is thinking…";

/** @type {Record<string, string>} */
export const REACTIONS = { good_move: "Good move", oops: "Oops", good_game: "Good game" };

/** @param {{players: (SeatSummary | null)[]}} table */
export const names = ({ players }) => distinct(PLAYERS.map((side) => players[side - 1]?.name ?? `Player ${side}`));

/** @param {State} state @param {number} player */
export function name(state, player) {
	const seat = state.players[player - 1];
	return seat?.computer ? computerName(seat.name).short : names(state)[player - 1];
}

/** @param {State} state @param {number} player */
export const who = (state, player) => (state.you === player ? "You" : name(state, player));

/** @param {State} state @param {number} player */
const whose = (state, player) => (state.you === player ? "Your" : `${name(state, player)}'s`);

/** Where a player is who is not at the table. @param {SeatSummary} seat */
export function absence({ online, elsewhere }) {
	if (online) return "";
	return elsewhere ? "at another table" : "away";
}

/** The line under a name on its card. A clock takes the place of the side. @param {State} state @param {number} player */
export function role(state, player) {
	const seat = state.players[player - 1];
	if (!seat) return "Free seat";
	if (seat.computer) return computerName(seat.name).level;
	if (!seat.online) return seat.elsewhere ? "At another table" : "Away";
	if (state.you === player) return "You";
	return state.clock ? "" : `Player ${player}`;
}

/** Whose turn it is, or how the round ended. @param {State} state @param {boolean} foundOver It ended before we came. */
export function standing(state, foundOver) {
	const { status, turn, winner, you } = state;
	if (isBlank(state) && state.offer) return "Waiting for an answer.";
	if (state.watching === "may_have_seat") return "Have you played here before?";
	if (isBlank(state)) return state.table === NO_TABLE ? "You are not at a table." : "Nobody is playing here now.";
	if (state.behind) return "This game went on elsewhere.";
	if (turn) return `${whose(state, turn)} turn.`;
	if (status === "waiting") return you ? "Waiting for an opponent." : "Waiting for players.";
	if (!winner) return foundOver ? "This round is over: it was a draw." : "A draw: the board is full.";
	if (foundOver) return `This round is over: ${winner === you ? "you" : name(state, winner)} won.`;
	return winner === you ? "You win!" : `${name(state, winner)} wins!`;
}

/** What the board does not show about the round's result, and where the match stands. @param {State} state */
export function resultNote(state) {
	const called = PLAYERS.map((side) => name(state, side));
	return joined([howItEnded(state), state.match && matchNote(state.match, called, state.you)]);
}

/** Why the game or its clocks stand still. @param {State} state */
export function holdUp(state) {
	const { behind, you, clock } = state;
	if (behind) {
		const holder = you ? `${name(state, other(you))} has` : "A player has";
		return `${holder} a later copy of it. No disc drops until it is settled which one goes on.`;
	}
	const pause = clock?.pause;
	if (!pause || pause.why === "behind") return "";
	if (pause.why === "disk") return "The clocks are paused: the host cannot save.";
	const player = pause.player === you ? "you" : name(state, pause.player);
	return `The clocks are paused: ${pause.why === "away" ? `${player} is away` : `the host does not hear ${player}`}.`;
}

/** @param {State} state */
function howItEnded(state) {
	const { result } = state;
	if (!result || state.status === "waiting") return "";
	if (!isOver(state)) {
		const what = result.winner ? `${whose(state, result.winner)} win` : "The draw";
		return `${what} stands until this round finishes again.`;
	}
	const loser = forfeiter(result);
	return loser ? `${who(state, loser)} ${result.reason === "time" ? "ran out of time" : "resigned"}.` : "";
}

/** Who the viewer is, and against whom. @param {State} state */
export function introduction(state) {
	const { you } = state;
	const opponent = opponentOf(state);
	if (!you) return watching(state);
	const whereabouts = opponent && absence(opponent) ? `, who is ${absence(opponent)}` : "";
	const against = opponent ? `, against ${name(state, other(you))}${whereabouts}` : "";
	return `You are ${name(state, you)}, Player ${you}${against}.`;
}

/** @param {State} state */
export function watching(state) {
	const notes = {
		by_choice: "You are watching.",
		table_full: "This table is full. You are watching.",
		may_have_seat: "The host does not know this device at this address.",
		nobody_plays: "",
	};
	return state.watching ? notes[state.watching] : "";
}

/** @param {State} state */
export function place(state) {
	const { table, round, match, watchers } = state;
	if (isBlank(state)) return "";
	const parts = [isolate(table), `round ${round}`, match && `best of ${match.best_of}`];
	return joined([...parts, watchers && `${watchers} watching`], " · ");
}

/** In a match the cards show its score, so the wins in all stand here. @param {State} state */
export function totals(state) {
	const { match, clock, players, draws, total_moves } = state;
	const sides = state.swapped ? [2, 1] : PLAYERS;
	const wins = match && `wins ${sides.map((side) => players[side - 1]?.wins ?? 0).join("–")}`;
	const parts = [clock && timeControl(clock), wins, count(draws, "draw"), `${count(total_moves, "move")} in all`];
	return joined(parts, " · ");
}

/** @param {State} state @param {number} by @param {string} said */
export const reaction = (state, by, said) => `${who(state, by)} said "${REACTIONS[said].toLowerCase()}".`;

/** @param {State} state @param {number} by */
export const hinted = (state, by) => `${who(state, by)} took a hint.`;

/** @param {number} column */
export const tapAgain = (column) => `Tap column ${column} again to drop there.`;

/** @param {number} column */
export const discOnItsWay = (column) => `Your disc for column ${column} is on its way…`;

/** @param {number} column */
export const discLost = (column) => `Your disc for column ${column} did not arrive.`;

/** @param {number} column */
export const columnFull = (column) => `Column ${column} is full.`;

/** For a screen reader. @param {string[]} owners From the bottom. @param {string} [hint] */
export function columnContents(owners, hint) {
	const contents = owners.length ? `From the bottom: ${withoutIsolates(owners.join(", "))}` : "Empty";
	return hint ? `${contents}. Hint: ${hint}` : contents;
}

/** @param {boolean} isMuted */
export const muting = (isMuted) => (isMuted ? "Reactions are muted." : "Reactions are shown.");

/** What a new round is called. @param {State} state */
export function nextRound(state) {
	if (state.match?.winner) return "Rematch";
	return state.match && isOver(state) ? "Next round" : "New round";
}
