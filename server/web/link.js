// One WebSocket to the host, replaced when it fails. Nothing is queued, so nothing is sent late or twice.

const PING_MS = 3000;
const SILENCE_MS = 10_000;
const REPLACED = 4000;
const NEVER_JOINED = 4001;

/** Sends `reply` with the host's message as its detail, `lost` and `replaced`. */
export const link = new EventTarget();
/** @type {WebSocket | null} */
let socket = null;
let deadline = 0;
let retry = 0;
let failures = 0;

export function connect() {
	disconnect();
	socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
	expectReply(SILENCE_MS);
	socket.onmessage = ({ data }) => {
		clearTimeout(deadline);
		deadline = failures = 0;
		link.dispatchEvent(new CustomEvent("reply", { detail: JSON.parse(data) }));
	};
	socket.onclose = ({ code }) => {
		if (code === NEVER_JOINED) connect();
		else if (code === REPLACED) standDown();
		else reconnect();
	};
}

/** Leaves the seat to whoever has resumed it. */
export function standDown() {
	disconnect();
	link.dispatchEvent(new Event("replaced"));
}

/** Says whether it was sent. @param {object} request */
export function send(request) {
	if (socket?.readyState !== WebSocket.OPEN) return false;
	socket.send(JSON.stringify(request));
	return true;
}

function disconnect() {
	if (socket) Object.assign(socket, { onmessage: null, onclose: null }).close();
	socket = null;
	clearTimeout(deadline);
	clearTimeout(retry);
	deadline = retry = 0;
}

function reconnect() {
	disconnect();
	retry = setTimeout(connect, Math.min(200 * 2 ** failures++, 2000) * (1 + Math.random() / 2));
	link.dispatchEvent(new Event("lost"));
}

/** @param {number} ms */
function expectReply(ms) {
	clearTimeout(deadline);
	deadline = setTimeout(reconnect, ms);
}

// Silence counts from a ping, so the slow timers of a hidden tab do not look like a lost host.
setInterval(() => {
	if (!deadline && send({ type: "ping" })) expectReply(SILENCE_MS - PING_MS);
}, PING_MS);

// After sleep, a dead socket can still look open.
function wake() {
	if (retry) connect();
	else if (!document.hidden && send({ type: "ping" })) expectReply(PING_MS);
}
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
