// Requests on their way. The host answers in order and ends each with `done`, so an error belongs to the oldest.
/** @import {Refusal} from "../protocol.js" */
import { send } from "../link.js";
import { NOT_CONNECTED } from "../text/link.js";
import { say } from "./news.js";
import { liveState } from "./state.js";

/** A refusal is said in the news unless `onRefusal` takes it. @typedef {{onRefusal?: (refusal: Refusal) => void, onAccepted?: () => void}} Outcomes */

/** @type {(Outcomes & {id: number, wasRefused: boolean})[]} */
let pending = [];
let lastId = 0;

/** Says whether it was sent. @param {string} type @param {object} fields @param {Outcomes} outcomes */
export function sendRequest(type, fields, outcomes) {
	const id = ++lastId;
	const wasSent = send({ type, id, ...fields });
	if (wasSent) pending.push({ ...outcomes, id, wasRefused: false });
	return wasSent;
}

/** Asks about the table as the player sees it. Nothing is kept for later. @param {string} type @param {Outcomes} [outcomes] */
export function request(type, fields = {}, outcomes = {}) {
	const state = liveState();
	if (state && sendRequest(type, { rev: state.rev, ...fields }, outcomes)) return;
	refuse(outcomes, { code: "not_connected", message: NOT_CONNECTED });
}

/** Says whether it answers a request. The engine's errors come after `done`. @param {Refusal} refusal */
export function hearRefusal(refusal) {
	const [oldest] = pending;
	if (!oldest) return false;
	oldest.wasRefused = true;
	refuse(oldest, refusal);
	return true;
}

/** @param {number} id */
export function hearDone(id) {
	const done = pending.find((each) => each.id === id);
	pending = pending.filter((each) => each.id > id);
	if (done && !done.wasRefused) done.onAccepted?.();
}

export function forgetRequests() {
	pending = [];
}

/** @param {Outcomes} outcomes @param {Refusal} refusal */
function refuse({ onRefusal }, refusal) {
	if (onRefusal) onRefusal(refusal);
	else say(refusal.message);
}
