// The keyboard. A key does what its owner means on any layout, or the page says which keys work.
import { byKey, COMMANDS, perform } from "../commands.js";
import { say } from "../session/news.js";
import { confirm, drop } from "../session/play.js";
import { chooseColumn, showMove, stepBack, study } from "../session/study.js";
import { liveState } from "../session/state.js";
import { COLUMNS, isOfferForMe } from "../snapshot.js";
import * as help from "../text/help.js";
import { topDialog } from "../view/dialog.js";
import { byId } from "../view/dom.js";
import { board, chosenColumn, focusColumn } from "./columns.js";

/** What an input method or an accent key reports in place of a character. */
const COMPOSING = ["Process", "Dead", "Unidentified"];
const ERASERS = ["Backspace", "Delete"];

/**
 * A digit, a letter (a capital only with Shift, whatever Caps Lock says) or another character.
 * Null for the keys that are the browser's, such as Tab.
 * @param {KeyboardEvent} event
 */
function characterOf({ key, code, shiftKey }) {
	if ([...key].length !== 1 && !COMPOSING.includes(key) && !ERASERS.includes(key)) return null;
	const typed = key.normalize("NFKC");
	if (/^[\d?]$/.test(typed)) return typed;
	// The row of digits on AZERTY, which types them only with Shift, and in scripts with digits of their own.
	const digit = code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
	if (digit && !shiftKey) return digit;
	// Keyboards for other scripts have the Latin letters printed on them too.
	const isOtherScript = COMPOSING.includes(key) || /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u.test(typed);
	const letter = /^[a-z]$/i.test(typed) ? typed : isOtherScript && code.match(/^Key([A-Z])$/)?.[1];
	if (!letter) return typed;
	return shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

/** @param {string} character */
const columnOf = (character) => COLUMNS.find((column) => `${column}` === character);

/** Says whether the key was the page's. @param {KeyboardEvent} event */
function pressAtTable(event) {
	const { key, target, repeat } = event;
	const towards = { ArrowLeft: chosenColumn - 1, ArrowRight: chosenColumn + 1, Home: 1, End: COLUMNS.length }[key];
	if (towards !== undefined) {
		focusColumn(towards);
		return true;
	}
	if (key === "Enter" || key === " ") {
		// Nothing drops in a column that the player has not seen chosen.
		if (target === document.body || target === byId("board")) focusColumn();
		else if (target !== board.columns[chosenColumn - 1]) return false;
		else if (!repeat) drop(chosenColumn);
		return true;
	}
	const character = characterOf(event);
	if (character !== null && !repeat) typeAtTable(character);
	return character !== null;
}

/** @param {string} character */
function typeAtTable(character) {
	const column = columnOf(character);
	const command = byKey(character);
	if (column) {
		focusColumn(column);
		drop(column);
	} else if (command) {
		perform(command);
	} else {
		say(help.WHICH_KEYS);
	}
}

/** Says whether the key was the page's. @param {string} dialog @param {KeyboardEvent} event */
function pressInDialog(dialog, event) {
	const { key, target, repeat } = event;
	if (target instanceof HTMLInputElement && target.type === "text") return false;
	if (dialog === "study" && stepInStudy(key)) return true;
	const character = key === " " ? null : characterOf(event);
	if (character !== null && !repeat) typeInDialog(dialog, character);
	return character !== null;
}

/** @param {string} key */
function stepInStudy(key) {
	if (key === "ArrowLeft" || key === "Backspace") stepBack();
	else if (key === "ArrowRight") showMove((study?.shown ?? 0) + 1);
	else if (key === "Home") showMove(0);
	else if (key === "End") showMove(Infinity);
	else return false;
	return true;
}

/** @param {string} dialog @param {string} character */
function typeInDialog(dialog, character) {
	const state = liveState();
	const isYes = { y: true, n: false }[character.toLowerCase()];
	const column = columnOf(character);
	if (dialog === "question" && isYes !== undefined) confirm(isYes);
	else if (dialog === "question") say(help.WHICH_ANSWER);
	else if (isYes !== undefined && state && isOfferForMe(state)) perform(isYes ? COMMANDS.accept : COMMANDS.decline);
	else if (dialog === "study" && column) chooseColumn(column);
	else if (dialog === "study") say(help.WHICH_IN_STUDY);
	else say(dialog === "welcome" ? help.WHICH_IN_WELCOME : help.WHICH_IN_DIALOG);
}

addEventListener("keydown", (event) => {
	// Autofill sends key events without a key.
	if (!event.key || event.ctrlKey || event.altKey || event.metaKey) return;
	if (event.key === "Enter" && event.repeat) event.preventDefault();
	const dialog = topDialog();
	if (dialog ? pressInDialog(dialog.id, event) : pressAtTable(event)) event.preventDefault();
});
