// What a snapshot or a list of moves shows by itself.
/** @import {State, Step} from "./protocol.js" */

export const COLUMNS = [1, 2, 3, 4, 5, 6, 7];
export const ROWS = 6;
export const PLAYERS = [1, 2];

/** @param {number} player */
export const other = (player) => 3 - player;

/** Who drops the disc after that many. @param {number} discs */
export const playerAfter = (discs) => (discs % 2) + 1;

/** A player's colour and place on the score card, which a match's swaps leave alone. @param {number} player */
export const colourOf = (player, swapped = false) => (swapped ? other(player) : player);

/** @param {string} moves @param {number} column */
export const isFull = (moves, column) => [...moves].filter((played) => Number(played) === column).length === ROWS;

/** @param {State} state */
export const isOver = (state) => state.status === "won" || state.status === "drawn";

/** @param {State} state */
export const opponentOf = ({ you, players }) => (you ? players[other(you) - 1] : null);

/** The player has an opponent who would be left in the middle of a round. @param {State} state */
export const isUnderWay = (state) => state.status === "playing" && Boolean(state.moves && opponentOf(state)?.online);

/** The host shows this reader nothing of the table's game. @param {State} state */
export const isBlank = ({ watching }) => watching === "may_have_seat" || watching === "nobody_plays";

/** @param {State} state */
export const isMyOffer = ({ offer, asker }) => (offer?.kind === "seat" ? offer.whose === "asked" : Boolean(asker?.you));

/** A claim is shown only to its asker and to those who can answer it. @param {State} state */
export const isOfferForMe = (state) =>
	Boolean(state.offer && (state.you || state.offer.kind === "seat")) && !isMyOffer(state);

/** A trail lists only that many sittings. */
const LONGEST_TRAIL = 48;

/** Whether the game has not been through that step. @param {State} state @param {Step} step */
export function lacksStep({ trail = [] }, [sitting, count]) {
	const listed = trail.find(([own]) => own === sitting);
	return listed ? listed[1] < count : trail.length < LONGEST_TRAIL;
}

/** The loser of a round that did not end on the board. @param {{winner?: number | null, reason?: string}} result */
export const forfeiter = ({ winner, reason }) =>
	winner && (reason === "resigned" || reason === "time") ? other(winner) : null;

/** Offers are numbered anew at each table and in each run of the host. @param {State} state */
export const offerKey = ({ offer, run, table }) => (offer ? `${run} ${table} ${offer.id}` : "");

/** Whether `now` is the round that was under way `before`. @param {State} before @param {State} now */
export const followsInPlay = (before, now) =>
	before.status === "playing" && before.game === now.game && before.round === now.round;
