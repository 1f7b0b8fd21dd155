// Small parts of sentences. The files in this folder hold every sentence that the page's code says.

export const ISOLATE_START = "\u2068";
export const ISOLATE_END = "\u2069";

/** Keeps a name in a right-to-left script from reordering the sentence around it. @param {string} name */
export const isolate = (name) => `${ISOLATE_START}${name}${ISOLATE_END}`;

/** @param {string} text */
export const withoutIsolates = (text) => text.replaceAll(ISOLATE_START, "").replaceAll(ISOLATE_END, "");

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Joins the parts that are there. @param {unknown[]} parts */
export const joined = (parts, separator = " ") => parts.filter(Boolean).join(separator);

/** The computer's name ends in its level, in brackets, which is too long for a card or a sentence. @param {string} name */
export function computerName(name) {
	const [, short = name, level = ""] = name.match(/^(.+) \((.+)\)$/) ?? [];
	return { short, level };
}

/** Both players' names, isolated, with their sides added where they are the same. @param {string[]} names */
export function distinct([one, two]) {
	const areSame = one.localeCompare(two, undefined, { sensitivity: "accent" }) === 0;
	return (areSame ? [`${one} (1)`, `${two} (2)`] : [one, two]).map(isolate);
}
