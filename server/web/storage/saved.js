// What outlasts the page. The tab's history entry holds what is this tab's alone, and stands in where storage fails.

/** @type {Record<string, string | undefined>} */
export const tab = { ...history.state };
let address = location.href;
/** Why something could not be saved. @type {"blocked" | "full" | null} */
export let storageFault = null;

/** Records that storage did not take. They are too many for the history entry. @type {Map<string, string>} */
const unsaved = new Map();
/** Rises whenever a record changes. */
export let recordsVersion = 0;

/** @param {typeof tab} values */
export function keepInTab(values, url = address) {
	address = url;
	history.replaceState(Object.assign(tab, values), "", url);
}

/** @param {string} key */
function stored(key) {
	try {
		return localStorage.getItem(key);
	} catch {
		return null;
	}
}

/** Says whether it was saved. @param {string} key @param {string} value */
function store(key, value) {
	try {
		localStorage.setItem(key, value);
		return true;
	} catch (error) {
		storageFault = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";
		return false;
	}
}

/** @param {string} prefix */
export function storedKeys(prefix) {
	try {
		return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
	} catch {
		return [];
	}
}

/** @param {string} key */
export const read = (key) => tab[key] ?? stored(key) ?? "";

/** @param {string} key @param {string} value */
export function write(key, value) {
	const inTab = store(key, value) ? undefined : value;
	if (tab[key] !== inTab) keepInTab({ [key]: inTab });
}

/** Null if there is none that can be read. @param {string} key @returns {any} */
export function readRecord(key) {
	try {
		return JSON.parse(unsaved.get(key) ?? stored(key) ?? "null");
	} catch {
		return null;
	}
}

/** @param {string} prefix */
export function readRecords(prefix) {
	const keys = new Set([...storedKeys(prefix), ...[...unsaved.keys()].filter((key) => key.startsWith(prefix))]);
	return [...keys].map(readRecord).filter(Boolean);
}

/** Says whether it will outlast the page. @param {string} key @param {object} record */
export function writeRecord(key, record) {
	const text = JSON.stringify(record);
	const old = stored(key);
	if (text !== (unsaved.get(key) ?? old)) recordsVersion++;
	const isSaved = text === old || store(key, text);
	if (isSaved) unsaved.delete(key);
	else unsaved.set(key, text);
	return isSaved;
}
