// Takes in what the host says. The page holds no rules: it draws snapshots and sends wishes.
/** @import {Reply, State} from "./protocol.js" */
import "./actions.js";
import { announce } from "./dom.js";
import { record, roundOf } from "./history.js";
import { link } from "./link.js";
import { news } from "./news.js";
import { addReview } from "./replay.js";
import { read } from "./saved.js";
import { askForDetails, greet, host, isJoining, settle, start } from "./seat.js";
import { isOver, session } from "./session.js";
import { drawTables, refreshTables, someoneWaiting } from "./tables.js";
import { draw } from "./view.js";
import { asking, REACTIONS, resultNote, standing, who } from "./words.js";

/** @param {State} state */
function hearState(state) {
	const before = session.state;
	settle(state);
	const events = news(before, state).join(" ");
	const hasMoved = before?.table !== state.table;
	const hasChanged = hasMoved || before.rev !== state.rev || before.status !== state.status;
	const offer = state.offer && state.offer.id !== before?.offer?.id ? asking(state, state.offer) : "";
	Object.assign(session, { state, link: "up", dropping: false }, hasChanged && { hint: null, thinking: null });
	if (!state.offer && (before?.offer || state.you)) Object.assign(session, { claiming: false, answered: 0 });
	if (state.you && isOver(state)) record(roundOf(state));
	if (hasMoved) refreshTables();
	const outcome = hasChanged ? `${resultNote(state)} ${standing(state)}` : "";
	if (events || offer || outcome) announce(events, `${events} ${outcome} ${offer}`);
}

/** @param {Reply} reply */
function hear(reply) {
	const { state } = session;
	switch (reply.type) {
		case "hello":
			if (reply.host !== host) session.state = null;
			if (!session.state && session.link === "lost") {
				session.link = "connecting";
				announce("");
			}
			return greet(reply);
		case "state":
			return hearState(reply);
		case "error":
			Object.assign(session, { dropping: false, thinking: null }, !state?.offer && { claiming: false });
			return isJoining ? askForDetails(reply) : announce(reply.message);
		case "notice":
			return announce(reply.message);
		case "reaction":
			if (!state || !REACTIONS[reply.reaction] || (read("muted") && reply.by !== state.you)) return;
			return announce(`${who(state, reply.by)} said “${REACTIONS[reply.reaction]}”.`);
		case "hinted":
			return state && announce(`${who(state, reply.by)} took a hint.`);
		case "thinking":
			return (session.thinking = reply);
		case "hint":
			if (reply.rev !== state?.rev) return;
			Object.assign(session, { hint: reply, thinking: null });
			return announce(`Hint: column ${reply.best}. ${reply.why}`);
		case "review": {
			session.thinking = null;
			const round = addReview(reply);
			return round && state?.you && record(round);
		}
		case "tables": {
			const known = someoneWaiting();
			session.tables = reply.tables;
			const waiting = someoneWaiting();
			if (waiting && waiting !== known) announce(`${waiting} is waiting for an opponent.`);
			return drawTables();
		}
	}
}

link.addEventListener("reply", (event) => {
	const { detail } = /** @type {CustomEvent} */ (event);
	if (detail.type === "pong") return;
	hear(detail);
	draw();
});

const BREAKS = {
	lost: "The host does not answer. The game is saved there.",
	replaced: "Your seat was resumed in another tab or window.",
};
for (const [cause, text] of Object.entries(BREAKS)) {
	link.addEventListener(cause, () => {
		if (session.link !== cause) announce(text);
		Object.assign(session, { link: cause, dropping: false, claiming: false, thinking: null });
		draw();
	});
}

start();
draw();
