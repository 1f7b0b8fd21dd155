// The tips, and what is said to a key that means nothing.
/** @import {Tip} from "../protocol.js" */

/** @type {Record<Tip, string>} */
export const TIPS = {
	centre: "Fight for the middle: more lines pass through it than through the edges.",
	block: "Before you build, see whether your opponent is about to complete a line.",
	double_threat: "Set up two ways to win at once, in different columns; only one can be blocked.",
	landing_space: "Do not fill the cell just below one where your opponent would win.",
	diagonal: "Scan both slants. A gap in a diagonal is the easiest to miss.",
};

export const WHICH_KEYS = "That key does nothing here. 1 to 7 drop a disc, and ? lists the rest.";
export const WHICH_ANSWER = "Press Y for yes, or N for no.";
export const WHICH_IN_STUDY = "Left and Right step through the round, 1 to 7 drop a disc, and Esc closes it.";
export const WHICH_IN_DIALOG = "That key does nothing here. Tab moves on, and Esc closes this.";
export const WHICH_IN_WELCOME = "Type your name into its field, and press Enter.";

/** @param {string} key A capital stands for Shift and that letter. */
export const keyName = (key) => (/[A-Z]/.test(key) ? `Shift+${key}` : key.toUpperCase());
