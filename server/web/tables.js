// Other tables and other seats.
/** @import {State, Table} from "./protocol.js" */
import { button, byId, closeDialog, field, listItem, openDialog, showDialog } from "./dom.js";
import { goTo, me } from "./seat.js";
import { hasCompany, request, session } from "./session.js";

const POLL_MS = 3000;
let listed = "";

export function showTables() {
	showDialog("tables");
	refreshTables();
}

export function refreshTables() {
	const { state, link } = session;
	const isWanted = state && (openDialog()?.id === "tables" || !hasCompany(state));
	if (link === "up" && isWanted) request("list", { secret: me.secret });
}

export function drawTables() {
	// An unchanged list keeps its buttons, and so the focus.
	const listing = JSON.stringify(session.tables);
	if (listing !== listed) byId("listing").replaceChildren(...session.tables.map(tableItem));
	listed = listing;
}

/** @param {Table} table */
function tableItem({ name, players, watchers, yours }) {
	const seats = players.map((seat) => (seat ? `${seat.name}${seat.online ? "" : " (away)"}` : "free seat"));
	/** @param {string} text @param {boolean} watch */
	const go = (text, watch) => {
		const element = button(text, () => {
			closeDialog();
			goTo({ table: name, watch });
		});
		return Object.assign(element, { ariaLabel: `${text} ${name}` });
	};
	const ways = yours ? [go("Resume", false)] : [go("Watch", true)];
	if (!yours && players.includes(null)) ways.push(go("Join", false));
	return listItem(name, `${seats.join(" v ")}${watchers ? ` · ${watchers} watching` : ""}`, ...ways);
}

/** Another table where someone waits, next to this player's own seat or a free one. */
function company() {
	return session.tables.find(
		({ name, yours, players }) =>
			name !== me.table && yours !== players.includes(null) && players.some((seat) => seat?.online),
	);
}

export function someoneWaiting() {
	return company()?.players.find((seat) => seat?.online)?.name;
}

export function playSomeoneElse() {
	const table = company();
	goTo(table?.yours ? { table: table.name } : { fresh: true });
}

/** For a watcher: a free seat, else an absent namesake's, else any absent player's. @param {State} state */
export function seatToAskFor({ you, players }) {
	const absent = you ? [] : [1, 2].filter((seat) => !players[seat - 1]?.online);
	return (
		absent.find((seat) => !players[seat - 1]) ??
		absent.find((seat) => players[seat - 1]?.name === me.name) ??
		absent.at(0)
	);
}

byId("open").onsubmit = (event) => {
	event.preventDefault();
	closeDialog();
	goTo({ table: field("named").value });
};
setInterval(refreshTables, POLL_MS);
