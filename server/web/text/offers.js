// Sentences about the offer that is open.
/** @import {Offer, State} from "../protocol.js" */
import { isMyOffer, other } from "../snapshot.js";
import { isolate, joined } from "./grammar.js";
import { name } from "./table.js";
import { carriedGame, terms } from "./terms.js";

export const NO_OFFER = "There is no offer to answer.";
export const OFFER_CHANGED = "The offer has just changed. Answer again to agree to this one.";

/** What an offer asks, to follow "asks". @param {State} state @param {Exclude<Offer, {kind: "seat"}>} offer @returns {string} */
function subject(state, offer) {
	switch (offer.kind) {
		case "undo":
			return offer.discs === 1 ? "to undo the last disc" : "to undo the last two discs";
		case "new_round":
			if (state.match?.winner) return "for a rematch";
			return offer.swap ? "for a new round, seats swapped" : "for a new round";
		case "allow_hints":
			return offer.allow ? "to allow hints" : "to forbid hints";
		case "match":
			return `to ${state.status === "playing" && state.moves ? "end this round and " : ""}play ${terms(offer)}`;
		case "continue":
			return "to continue a game from another host";
	}
}

/** @param {State} state @param {Offer} offer */
export function openOffer(state, offer) {
	if (offer.kind === "seat") return claim(offer).title;
	return `${isMyOffer(state) ? "You ask" : `${name(state, offer.by)} asks`} ${subject(state, offer)}.`;
}

/** Nothing proves who the asker is, so the words do not say that it is so. @param {Offer & {kind: "seat"}} offer */
function claim(offer) {
	const person = isolate(offer.name);
	if (offer.whose === "asked") {
		const small = "Your other device, your opponent or the host's owner can agree.";
		return { title: `You ask to go on as ${person} on this device.`, small };
	}
	if (offer.whose === "yours") {
		const small = "A yes gives it all your games here.";
		return { title: "Someone says that they are you, on another device.", small };
	}
	const games = offer.whose === "guests" ? "all their games here" : "their game with you";
	const small = `A yes gives it ${games}.`;
	return { title: `Someone says that they are ${person}, on another device.`, small };
}

/** Who would be Player 1 and Player 2 of a carried game. @param {State} state @param {Offer & {kind: "continue"}} offer */
export function carriedNames(state, { by, game }) {
	const carrierFirst = [name(state, by), name(state, other(by))];
	return game.side === 1 ? carrierFirst : carrierFirst.reverse();
}

/** What else agreeing means. @param {State} state @param {Offer} offer */
export function smallPrint(state, offer) {
	if (offer.kind === "seat") return claim(offer).small;
	if (offer.kind !== "continue") return "";
	const replaces = state.total_moves > 0 && "It replaces this table's earlier copy.";
	const fate = offer.keeps_both ? "The game that is here moves to another table." : replaces;
	return joined([carriedGame(offer.game, carriedNames(state, offer)), fate]);
}

/** For a screen reader, in place of a small board. @param {string} moves */
export const moveList = (moves) => `Its moves so far: ${[...moves].join(", ") || "none"}`;
