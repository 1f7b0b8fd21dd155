// Keeps the player's history level with the host's: fetches what it has, and hands it the results that it lacks.
/** @import {Bookmark, Rounds} from "../protocol.js" */
/** @import {PastRound} from "../storage/rounds.js" */
import { inPlaceOfMigrated } from "../storage/migrate.js";
import { keepRound, savedRounds } from "../storage/rounds.js";
import { sendRequest } from "./requests.js";
import { liveState } from "./state.js";

const ROUNDS_AT_ONCE = 16;
/** A request may have 4 KiB, and this leaves room for its other fields. */
const BYTES_AT_ONCE = 4000;
/** Leaves most of the host's rate limit to the player. */
const PAUSE_MS = 100;
const RATE_LIMITED_MS = 1000;

/** The work for one connection. */
const newSync = () => ({ isRunning: false, isDue: false, isHandOverDue: false });
let sync = newSync();
/** The answer to the latest `history`. @type {Rounds | null} */
let page = null;

export function forgetSync() {
	sync = newSync();
}

export function fetchHistory() {
	sync.isDue = true;
	if (!sync.isRunning) run(sync);
}

/** For when the player comes to a game, or a game comes to them. */
export function exchangeHistory() {
	sync.isHandOverDue = true;
	fetchHistory();
}

/** @param {Rounds} reply */
export function hearRounds(reply) {
	page = reply;
	for (const round of reply.rounds) keepRound(inPlaceOfMigrated(round));
}

/** @param {typeof sync} work */
async function run(work) {
	work.isRunning = true;
	while (work.isDue) {
		const { isHandOverDue } = work;
		work.isDue = false;
		work.isHandOverDue = false;
		const listed = await fetchPages(work);
		if (isHandOverDue) await handOver(work, listed);
	}
	work.isRunning = false;
}

/** Gives the count of finishes of each result that the host has. @param {typeof sync} work */
async function fetchPages(work) {
	/** @type {Map<string, number>} */
	const listed = new Map();
	/** @type {Bookmark | null} */
	let after = null;
	while ((await ask(work, "history", { after })) && page) {
		for (const { id, finishes } of page.rounds) listed.set(id, finishes);
		after = page.next;
		if (!after) break;
	}
	return listed;
}

/** @param {typeof sync} work @param {Map<string, number>} listed */
async function handOver(work, listed) {
	const state = liveState();
	if (!state?.you) return;
	// A round from an earlier release has no finishes, and so stays here: whose side was whose is a guess in it.
	const isWanted = (/** @type {PastRound} */ { id, finishes }) =>
		(listed.has(id) || state.missing_rounds) && finishes > (listed.get(id) ?? 0);
	const lacking = savedRounds().filter((round) => round.game === state.game && isWanted(round));
	while (lacking.length && liveState()?.game === state.game) {
		if (!(await ask(work, "add_rounds", { rounds: takeBatch(lacking) }))) return;
	}
}

/** @param {PastRound[]} rounds */
function takeBatch(rounds) {
	let count = Math.min(ROUNDS_AT_ONCE, rounds.length);
	while (count > 1 && new Blob([JSON.stringify(rounds.slice(0, count))]).size > BYTES_AT_ONCE) count--;
	return rounds.splice(0, count);
}

/**
 * Says whether the host took it. It never settles once the connection is gone, which ends the work.
 * @param {typeof sync} work @param {string} type @param {object} fields @returns {Promise<boolean>}
 */
function ask(work, type, fields) {
	return new Promise(function attempt(resolve) {
		if (work !== sync) return;
		sendRequest(type, fields, {
			onAccepted: () => setTimeout(resolve, PAUSE_MS, true),
			onRefusal({ code }) {
				if (code === "rate_limited") setTimeout(attempt, RATE_LIMITED_MS, resolve);
				else resolve(false);
			},
		});
	});
}
