// What the buttons do.
import { button, byId, closeDialog, field, showDialog } from "./dom.js";
import { roundOf, showHistory } from "./history.js";
import { showReplay } from "./replay.js";
import { read, write } from "./saved.js";
import { askForDetails, me, start, startAsAnotherPlayer } from "./seat.js";
import { request, session } from "./session.js";
import { playSomeoneElse, seatToAskFor, showTables } from "./tables.js";
import { draw } from "./view.js";
import { REACTIONS } from "./words.js";

/** The board that the player saw when they chose to resign. */
let resigningAt = 0;

function invite() {
	const table = /^[\w-]+$/.test(me.table) ? me.table : `'${me.table.replaceAll("'", "'\\''")}'`;
	field("address").value = location.href;
	field("command").value = `four join ${location.host} --table ${table}${me.code && ` --code ${me.code}`}`;
	showDialog("invitation");
}

/** @type {Record<string, (state: import("./protocol.js").State) => void>} */
const atTable = {
	undo: () => request("undo"),
	back: ({ moves, you }) => request("undo", { discs: (moves.length % 2) + 1 === you ? 2 : 1 }),
	again: () => request("new_round"),
	swap: () => request("new_round", { swap: true }),
	hint: () => request("hint"),
	rule: ({ hints }) => request("allow_hints", { allow: !hints }),
	claim: (state) => (session.claiming = request("claim", { seat: seatToAskFor(state) })),
	concede: () => request("resign", { rev: resigningAt }),
	resign({ rev }) {
		resigningAt = rev;
		showDialog("resigning");
	},
	review(state) {
		showReplay(roundOf(state));
		request("review");
	},
};

const anywhere = {
	more: () => showDialog("menu"),
	explain: () => showDialog("help"),
	stay: closeDialog,
	browse: showTables,
	recall: showHistory,
	invite,
	share: invite,
	rename: () => askForDetails(),
	resume: start,
	second: startAsAnotherPlayer,
	fresh: playSomeoneElse,
	mute: () => write("muted", read("muted") ? "" : "yes"),
};

/** @param {string} id @param {() => void} action */
function bind(id, action) {
	byId(id).onclick = ({ detail }) => {
		closeDialog();
		// A clicked button keeps no unseen focus, where a later Enter would press it again.
		if (detail) byId(id).blur();
		action();
		draw();
	};
}
for (const [id, action] of Object.entries(anywhere)) bind(id, action);
for (const [id, action] of Object.entries(atTable)) bind(id, () => session.state && action(session.state));
for (const [reaction, text] of Object.entries(REACTIONS)) {
	byId("reactions").append(button(text, () => request("react", { reaction })));
}
for (const input of document.querySelectorAll("input")) input.onfocus = () => input.select();
