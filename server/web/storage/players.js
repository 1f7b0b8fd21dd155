// The people who play in this browser. Each has a number, and each tab is one of them.
import { keepInTab, read, tab, write } from "./saved.js";

const MOST_PLAYERS = 50;
const ID_BYTES = 8;
const SECRET_BYTES = 20;

export const playerOfThisTab = () => Number(tab.player ?? 1);

/** @param {number} number */
export const becomePlayer = (number) => keepInTab({ player: `${number}` });

export const savedName = () => read(`name:${playerOfThisTab()}`);

/** @param {string} name */
export const saveName = (name) => write(`name:${playerOfThisTab()}`, name);

/** Saved before it is ever sent, or a seat could be taken that nobody can return to. @param {string} key @param {number} bytes */
function madeOnce(key, bytes) {
	const digits = (/** @type {number} */ byte) => byte.toString(16).padStart(2, "0");
	const value = read(key) || Array.from(crypto.getRandomValues(new Uint8Array(bytes)), digits).join("");
	write(key, value);
	return value;
}

/** @param {string} host */
export const secretFor = (host) => madeOnce(`secret:${host}:${playerOfThisTab()}`, SECRET_BYTES);

export const personId = (number = playerOfThisTab()) => madeOnce(`person:${number}`, ID_BYTES);

/** @param {string} id */
export const savePersonId = (id) => write(`person:${playerOfThisTab()}`, id);

export function knownPlayers() {
	const numbers = Array.from({ length: MOST_PLAYERS }, (_, index) => index + 1);
	return numbers.map((number) => ({ number, name: read(`name:${number}`) })).filter(({ name }) => name);
}

export const unusedPlayer = () => Math.max(0, ...knownPlayers().map(({ number }) => number)) + 1;
