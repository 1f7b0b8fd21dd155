// One WebSocket to the host, replaced when it fails. Nothing is queued, so nothing is sent late or twice.
/** @import {Reply} from "./protocol.js" */

/** `blocked`: the host serves the page, but no socket opens. @typedef {"lost" | "blocked" | "replaced" | "removed"} Break */

const SOCKET_URL = `${location.origin.replace("http", "ws")}/ws`;
const TICK_MS = 1000;
const PING_MS = 3000;
const SILENCE_MS = 10_000;
const WAKING_MS = 1000;
const OPENING_MS = 5000;
const PROBE_MS = 2000;
const RETRY_MS = 400;
const BLOCKED_RETRY_MS = 2000;
const FAILED_OPENINGS_WHEN_BLOCKED = 2;
const RESUMED_ELSEWHERE = 4000;
const NEVER_JOINED = 4001;
const REMOVED = 4002;

/** @type {{onReply: (reply: Reply) => void, onBreak: (cause: Break) => void}} */
export const listener = { onReply() {}, onBreak() {} };

/** @type {WebSocket | null} */
let socket = null;
/** Set from a failure until the host answers over HTTP. @type {AbortController | null} */
let search = null;
let deadline = 0;
let retry = 0;
let failedOpenings = 0;
/** By the calendar, which goes on while the device sleeps. */
let heardAt = 0;

export function connect() {
	disconnect();
	socket = new WebSocket(SOCKET_URL);
	failedOpenings++;
	expectReply(OPENING_MS);
	socket.onmessage = ({ data }) => {
		expectNothing();
		failedOpenings = 0;
		heardAt = Date.now();
		const reply = JSON.parse(data);
		// No timer is involved, so a hidden tab answers as quickly as any, and a stopped script does not.
		if (reply.type === "pulse") send({ type: "pulse" });
		listener.onReply(reply);
	};
	socket.onclose = ({ code }) => {
		if (code === NEVER_JOINED) connect();
		else if (code === RESUMED_ELSEWHERE) standDown("replaced");
		else if (code === REMOVED) standDown("removed");
		else fail();
	};
}

/** Stays away until the player asks to come back. @param {"replaced" | "removed"} cause */
export function standDown(cause) {
	disconnect();
	listener.onBreak(cause);
}

/** Says whether it was sent. @param {object} message */
export function send(message) {
	if (socket?.readyState !== WebSocket.OPEN) return false;
	socket.send(JSON.stringify(message));
	return true;
}

/** The host's `.local` name, if it has one and this page was not opened by it. */
export async function fetchLocalName() {
	const response = await fetch("/local-name", { cache: "no-store" }).catch(() => null);
	const name = response?.ok ? (await response.text().catch(() => "")).trim() : "";
	return /^[a-z\d-]+\.local$/.test(name) && name !== location.hostname ? name : "";
}

function disconnect() {
	if (socket) Object.assign(socket, { onmessage: null, onclose: null }).close();
	socket = null;
	search?.abort();
	search = null;
	clearTimeout(retry);
	expectNothing();
}

function fail() {
	disconnect();
	const isBlocked = failedOpenings >= FAILED_OPENINGS_WHEN_BLOCKED;
	search = new AbortController();
	retry = setTimeout(probe, (isBlocked ? BLOCKED_RETRY_MS : RETRY_MS) * (1 + Math.random() / 2));
	listener.onBreak(isBlocked ? "blocked" : "lost");
}

// Firefox waits ever longer after each failed WebSocket, up to a minute, but not after a failed fetch.
async function probe() {
	disconnect();
	const ours = new AbortController();
	search = ours;
	retry = setTimeout(() => ours.abort(), PROBE_MS);
	const response = await fetch("/", { method: "HEAD", cache: "no-store", signal: ours.signal }).catch(() => null);
	if (search !== ours) return;
	if (response?.ok) {
		connect();
	} else {
		failedOpenings = 0;
		fail();
	}
}

/** @param {number} ms */
function expectReply(ms) {
	clearTimeout(deadline);
	deadline = setTimeout(fail, ms);
}

function expectNothing() {
	clearTimeout(deadline);
	deadline = 0;
}

// Silence counts from a ping, so the slow timers of a hidden tab do not look like a lost host.
setInterval(() => {
	if (!deadline && send({ type: "ping" })) expectReply(SILENCE_MS - PING_MS);
}, PING_MS);

// After sleep, a dead socket can still look open.
function wake() {
	if (search) probe();
	else if (!document.hidden && send({ type: "ping" }))
		expectReply(Date.now() - heardAt > SILENCE_MS ? WAKING_MS : PING_MS);
}
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);

// A laptop can sleep and wake without either event, but not without a gap in the calendar.
let tickedAt = Date.now();
setInterval(() => {
	if (Date.now() - tickedAt > SILENCE_MS) wake();
	tickedAt = Date.now();
}, TICK_MS);
