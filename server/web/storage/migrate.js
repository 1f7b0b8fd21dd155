// Reads what earlier releases left in local storage.
/** @import {SavedLesson} from "./lessons.js" */
/** @import {PastRound} from "./rounds.js" */
import { COLUMNS, other, playerAfter, PLAYERS, ROWS } from "../snapshot.js";
import { knownPlayers, personId, playerOfThisTab } from "./players.js";
import { keepRound } from "./rounds.js";
import { readRecord, storedKeys } from "./saved.js";

/**
 * Formats 1 and 2 have one list of rounds, `history`, for all players. It goes only once each round is saved anew, so
 * after a full storage or a closed tab this runs again, to the same end.
 */
export function migrate() {
	for (const key of [...storedKeys("progress"), ...storedKeys("tab:")]) localStorage.removeItem(key);
	const list = readRecord("history");
	if (!Array.isArray(list)) return;
	const rounds = withIds(list.filter(isOldRound).map(withResult));
	const players = knownPlayers().map(({ number, name }) => ({ number, name: folded(name), id: personId(number) }));
	const isIn = (/** @type {OldRound} */ round, /** @type {string} */ name) => round.names.map(folded).includes(name);
	const saved = players.flatMap((player, index) => {
		// A round with nobody's name in it is from before a change of name. The first player keeps it.
		const isUnclaimed = (/** @type {OldRound} */ round) => !index && !players.some(({ name }) => isIn(round, name));
		const named = rounds.filter((round) => isIn(round, player.name));
		const opponents = new Set(named.flatMap(({ names }) => names.map(folded)));
		const own = [...named, ...rounds.filter(isUnclaimed)];
		return own.map((round) => keepRound(seenBy(round, player, opponents), player.number));
	});
	if (players.length && saved.every(Boolean)) localStorage.removeItem("history");
}

/** @typedef {Omit<PastRound, "you" | "people">} OldRound */

/** @param {string} name */
const folded = (name) => name.normalize("NFKC").toLowerCase();

/** @param {any} stored */
const isOldRound = (stored) =>
	[stored?.id, stored?.moves, stored?.names?.[0], stored?.names?.[1]].every((text) => typeof text === "string") &&
	Array.isArray(stored.winning);

/** Format 1 has its result only in words. @param {any} stored */
function withResult(stored) {
	const { reason, names, moves, winning, result } = stored;
	if (reason) return stored;
	if (winning.length) return { ...stored, winner: playerAfter(moves.length - 1), reason: "line" };
	if (moves.length === COLUMNS.length * ROWS) return { ...stored, winner: null, reason: "full" };
	return { ...stored, winner: result === `${names[0]} won, ${names[1]} resigned` ? 1 : 2, reason: "resigned" };
}

/**
 * Gives each round the id that its host gives it, so that the two merge. With no finishes, it yields to the host's.
 * @param {any[]} list The newest first. @returns {OldRound[]}
 */
function withIds(list) {
	const taken = new Set();
	return list.map(({ id: place, game: knownGame, date, names, moves, winning, winner, reason, swapped }) => {
		const [host, ...words] = place.split(" ");
		const round = Number(words.pop());
		const table = words.join(" ");
		const game = knownGame ?? digestOf(`${host} ${table}`);
		// A restored host played some numbers twice, and has only the later round.
		const ending = endingOf({ game, round, moves, winner, reason });
		const name = [`${game} ${round}`, ending].find((each) => !taken.has(each)) ?? `${ending} ${date}`;
		taken.add(name);
		const result = { moves, winning, winner, reason, swapped, date: Math.floor(date / 1000) || null, step: null };
		return { id: digestOf(name), finishes: 0, game, table, round, names: withoutSides(names), ...result };
	});
}

/** @param {Pick<PastRound, "game" | "round" | "moves" | "winner" | "reason">} round */
const endingOf = ({ game, round, moves, winner, reason }) => `${game} ${round} ${moves} ${winner ?? 0} ${reason}`;

/**
 * Where a game was split in two, its host may have made up another id for a round than `withIds` did. This removes the
 * record with that other id, and gives the host's round with what only the record knew.
 * @param {PastRound} round @returns {PastRound}
 */
export function inPlaceOfMigrated(round) {
	if (round.step) return round;
	for (const id of [`${round.game} ${round.round}`, endingOf(round)].map(digestOf)) {
		const key = `round:${playerOfThisTab()}:${id}`;
		const old = readRecord(key);
		if (id !== round.id && old?.finishes === 0 && endingOf(old) === endingOf(round)) {
			localStorage.removeItem(key);
			return { ...round, date: old.date, swapped: old.swapped };
		}
	}
	return round;
}

/** Two players of one name were stored as "Sam (1)" and "Sam (2)". @param {string[]} names */
function withoutSides(names) {
	const bare = names.map((name) => name.slice(0, -" (1)".length));
	const hadSides = names[0].endsWith(" (1)") && names[1].endsWith(" (2)") && folded(bare[0]) === folded(bare[1]);
	return hadSides ? bare : names;
}

/**
 * The player's side is the one with their name, or else the one that is not an opponent's. Where that does not settle
 * it, the same name always gets it, so that the totals are right for the names that they show.
 * @param {OldRound} round @param {{name: string, id: string}} player @param {Set<string>} opponents @returns {PastRound}
 */
function seenBy(round, player, opponents) {
	const names = round.names.map(folded);
	const [one, two] = names.map((name) => (name === player.name ? 2 : Number(!opponents.has(name))));
	const you = one > two || (one === two && names[0] <= names[1]) ? 1 : 2;
	const opponent = digestOf(names[other(you) - 1]);
	return { ...round, you, people: PLAYERS.map((side) => (side === you ? player.id : opponent)) };
}

/** @type {number[]} */
const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);
const fractionBits = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) >>> 0;
const rotated = (/** @type {number} */ word, /** @type {number} */ by) => (word >>> by) | (word << (32 - by));
const ROUND_CONSTANTS = PRIMES.map(Math.cbrt).map(fractionBits);

/**
 * The first 16 digits of the SHA-256 of `text`, as `digest_of` in the protocol crate. It only names things, and a
 * browser keeps its own SHA-256 from a page on plain HTTP.
 * @param {string} text
 */
export function digestOf(text) {
	const bytes = new TextEncoder().encode(text);
	const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
	padded.set([...bytes, 0x80]);
	const message = new DataView(padded.buffer);
	message.setUint32(padded.length - 4, bytes.length * 8);
	let hash = PRIMES.slice(0, 8).map(Math.sqrt).map(fractionBits);
	for (let block = 0; block < padded.length; block += 64) {
		const words = Array.from({ length: 16 }, (_, index) => message.getUint32(block + index * 4));
		let [a, b, c, d, e, f, g, h] = hash;
		for (const [step, constant] of ROUND_CONSTANTS.entries()) {
			const [early, late] = [words[step + 1], words[step + 14]];
			const earlyMix = rotated(early, 7) ^ rotated(early, 18) ^ (early >>> 3);
			const lateMix = rotated(late, 17) ^ rotated(late, 19) ^ (late >>> 10);
			words.push((words[step] + earlyMix + words[step + 9] + lateMix) >>> 0);
			const choice = (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) + ((e & f) ^ (~e & g));
			const majority = (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
			const sum = h + choice + constant + words[step];
			[a, b, c, d, e, f, g, h] = [(sum + majority) >>> 0, a, b, c, (d + sum) >>> 0, e, f, g];
		}
		hash = [a, b, c, d, e, f, g, h].map((word, index) => (word + hash[index]) >>> 0);
	}
	return hash.slice(0, 2).reduce((digits, word) => digits + word.toString(16).padStart(8, "0"), "");
}

/**
 * Format 2 has the host's message, and the leaders beside it if they came.
 * @param {any} stored
 * @returns {SavedLesson | undefined} Nothing for a damaged one, for which the host is asked again.
 */
export function currentLesson(stored) {
	if (!Array.isArray((stored?.lesson ?? stored)?.moments)) return undefined;
	if (!stored.lesson) return { ...stored, moments: stored.moments.map(withTask) };
	const { summary, key, moments, leading } = stored.lesson;
	const leaders = stored.leaders ?? [];
	return { round: stored.key, summary, keyMove: key, moments: moments.map(withTask), leading, leaders };
}

/** @param {any} moment */
function withTask(moment) {
	return { task: moment?.kind === "well_played" ? null : "Find a better column.", ...moment };
}
