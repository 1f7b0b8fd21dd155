// How each of a player's games stood when this browser last saw it, and their totals against each opponent.
/** @import {State, Step} from "../protocol.js" */
/** @import {PastRound} from "./rounds.js" */
import { other } from "../snapshot.js";
import { playerOfThisTab } from "./players.js";
import { readRecord, readRecords, writeRecord } from "./saved.js";

/** Pairs have the player's own part first. @typedef {{opponent: string, names: string[], wins: number[], draws: number}} Score */
/** @typedef {Score & {game: string, round: number, step: Step | null}} SeenGame */
/** `unlisted` counts the results whose rounds the history lacks. @typedef {Score & {unlisted: number}} Total */

/** @param {string} game */
const keyOf = (game) => `game:${playerOfThisTab()}:${game}`;

/** @param {string} game @returns {Step | undefined} */
export const lastStepSeen = (game) => readRecord(keyOf(game))?.step;

/** @param {State} state */
export function keepGame({ game, round, you, players, draws, trail }) {
	const [mine, theirs] = you ? [players[you - 1], players[other(you) - 1]] : [];
	if (!mine || !theirs || !trail) return;
	const score = { opponent: theirs.id, names: [mine.name, theirs.name], wins: [mine.wins, theirs.wins], draws };
	writeRecord(keyOf(game), { game, round, step: trail.at(-1), ...score });
}

/** @param {Score} score */
const results = ({ wins, draws }) => wins[0] + wins[1] + draws;

/** Each game as its rounds show it. Its people are those of the newest. @param {PastRound[]} rounds The newest first. */
function counted(rounds) {
	/** @type {Map<string, Total & {round: number}>} */
	const games = new Map();
	for (const { game, round, you, people, names, winner } of rounds) {
		const sides = { opponent: people[other(you) - 1], names: [names[you - 1], names[other(you) - 1]] };
		const total = games.get(game) ?? { ...sides, round, wins: [0, 0], draws: 0, unlisted: 0 };
		games.set(game, total);
		if (winner) total.wins[winner === you ? 0 : 1]++;
		else total.draws++;
	}
	return games;
}

/** The opponent of the newest round comes first. @param {PastRound[]} rounds The newest first. */
export function totals(rounds) {
	const games = counted(rounds);
	/** @type {SeenGame[]} */
	const seenGames = readRecords(keyOf("")).filter(({ wins, names }) => [wins, names].every(Array.isArray));
	for (const seen of seenGames) {
		const listed = games.get(seen.game);
		if (listed && listed.round > seen.round) continue;
		// The score is the game's own, and counts rounds that were played at other hosts.
		const unlisted = results(seen) - (listed ? results(listed) : 0);
		if (unlisted > 0) games.set(seen.game, { ...seen, unlisted });
		else if (listed) games.set(seen.game, { ...listed, opponent: seen.opponent, names: seen.names });
	}

	/** @type {Map<string, Total>} */
	const opponents = new Map();
	for (const game of games.values()) {
		const total = opponents.get(game.opponent) ?? { ...game, wins: [0, 0], draws: 0, unlisted: 0 };
		opponents.set(game.opponent, total);
		total.wins = [total.wins[0] + game.wins[0], total.wins[1] + game.wins[1]];
		total.draws += game.draws;
		total.unlisted += game.unlisted;
	}
	return [...opponents.values()];
}
