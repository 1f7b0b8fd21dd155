// Sentences about the table as it stands.
/** @import {Offer, State} from "./protocol.js" */
import { isMyOffer } from "./session.js";

/** @type {Record<string, string>} */
export const REACTIONS = { good_move: "Good move", oops: "Oops", good_game: "Good game" };

/** Made distinct where both players have the same one. @param {State} state @param {number} player */
export function name({ players }, player) {
	const own = players[player - 1]?.name;
	if (!own) return `Player ${player}`;
	return own === players[2 - player]?.name ? `${own} (${player})` : own;
}

/** @param {State} state @param {number} player */
export const who = (state, player) => (state.you === player ? "You" : name(state, player));

/** @param {State} state @param {number} player */
const whose = (state, player) => (state.you === player ? "Your" : `${name(state, player)}'s`);

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {State} state */
export function standing(state) {
	const { turn, winner, you } = state;
	if (turn) return `${whose(state, turn)} turn.`;
	if (winner) return winner === you ? "You win!" : `${name(state, winner)} wins!`;
	if (state.status === "drawn") return "A draw: the board is full.";
	return you ? "Waiting for an opponent." : "Waiting for players.";
}

/** What the board does not show about the round's result. @param {State} state */
export function resultNote(state) {
	const { result, turn, winner } = state;
	if (winner && result?.reason === "resigned") return `${who(state, 3 - winner)} resigned.`;
	if (!result || !turn) return "";
	return `${result.winner ? `${whose(state, result.winner)} win` : "The draw"} stands until this round finishes again.`;
}

/** @param {State} state @param {Offer} offer */
export function asking(state, offer) {
	const wish = {
		undo: offer.discs === 2 ? "to undo the last two discs" : "to undo the last disc",
		new_round: offer.swap ? "for a new round, seats swapped" : "for a new round",
		allow_hints: offer.allow ? "to allow hints" : "to forbid hints",
		seat: `for ${name(state, offer.by)}'s seat and results`,
	}[offer.kind];
	const whence = offer.name && offer.name === state.players[offer.by - 1]?.name ? ", on another device," : "";
	const asker = isMyOffer(state) ? "You ask" : `${offer.name ?? name(state, offer.by)}${whence} asks`;
	return `${asker} ${wish ?? "for something that this page does not know"}.`;
}
