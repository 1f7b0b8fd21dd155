// The list of tables, which the host keeps up to date while it is open.
/** @import {Destination, Table} from "../protocol.js" */
import { goTo } from "../session/joining.js";
import { askFirst } from "../session/play.js";
import { request } from "../session/requests.js";
import { session } from "../session/state.js";
import { isolate } from "../text/grammar.js";
import { nameProblem, NO_TABLES, TABLE_BUTTONS, tablePlayers, tableProgress } from "../text/lobby.js";
import { leaving } from "../text/questions.js";
import { closeDialog, isOpen, whenOpening } from "../view/dialog.js";
import { button, byId, field, listItem, make, onSubmit, setText, showProblem } from "../view/dom.js";

/** The rows in the order first shown, which stays, so that none moves under a finger. @type {Map<string, {key: string, element: HTMLElement}>} */
const rows = new Map();
let isFollowing = false;

export function drawTables() {
	follow(isOpen("tables"));
	const { tables } = session;
	if (!isOpen("tables") || !tables) return;
	for (const [name, { element }] of rows) {
		if (tables.some((table) => table.name === name)) continue;
		element.remove();
		rows.delete(name);
	}
	for (const table of tables) {
		const key = JSON.stringify(table);
		const old = rows.get(table.name);
		if (old?.key === key) continue;
		const element = row(table);
		if (old) old.element.replaceWith(element);
		else byId("listing").append(element);
		rows.set(table.name, { key, element });
	}
	setText(byId("no-tables"), tables.length ? "" : NO_TABLES);
}

/** @param {boolean} isWanted */
function follow(isWanted) {
	// A new connection follows nothing.
	if (session.link !== "up") isFollowing = false;
	else if (isWanted !== isFollowing) {
		isFollowing = isWanted;
		session.tables = null;
		request("follow_tables", { follow: isWanted });
	}
}

/** @param {Destination} where @param {import("../session/requests.js").Outcomes} [outcomes] */
function go(where, outcomes) {
	askFirst(leaving, () => goTo(where, { ...outcomes, onAccepted: () => closeDialog("tables") }));
}

/** @param {Table} table */
function row(table) {
	const { name, yours, status } = table;
	const state = session.view?.state;
	const isHere = state?.table === name;
	/** @param {string} text @param {boolean} watch */
	function way(text, watch) {
		const element = button(text, () => go({ table: name, watch }), watch ? "" : "primary");
		return Object.assign(element, { ariaLabel: `${text} ${name}` });
	}
	const ends = [];
	if (isHere) ends.push(make("span", "small", TABLE_BUTTONS.here));
	else if (!yours) ends.push(way(TABLE_BUTTONS.watch, true));
	if (yours && !(isHere && state.you)) ends.push(way(TABLE_BUTTONS.resume, false));
	if (!yours && status === "waiting") ends.push(way(TABLE_BUTTONS.join, false));
	return listItem([isolate(name), tablePlayers(table), tableProgress(table)], ...ends);
}

whenOpening("tables", () => {
	rows.clear();
	byId("listing").replaceChildren();
	field("table").value = "";
	showProblem("table", "");
});
onSubmit("opening", () => {
	const table = field("table").value;
	const problem = nameProblem(table);
	showProblem("table", problem);
	if (!problem) go({ table }, { onRefusal: ({ message }) => showProblem("table", message) });
});
