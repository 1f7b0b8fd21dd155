// Who this tab is and where it sits: the welcome form, joining, and coming back.
import { announce, byId, closeDialog, field, openDialog, showDialog } from "./dom.js";
import { connect, send, standDown } from "./link.js";
import { keepInTab, randomId, read, tab, write } from "./saved.js";

const query = new URLSearchParams(location.search);
const thisTab = randomId();
/** One browser can hold several players, each in a tab. @param {string} what */
const key = (what) => `${what}:${tab.player ?? 1}`;

export const me = {
	name: read(key("name")),
	table: query.get("table") ?? "",
	code: query.get("code") ?? "",
	secret: "",
};
export let host = "";
export let isJoining = false;
let needsDetails = false;
/** The table where this tab has sat since it last asked for its seat. */
let seatedAt = "";

export function start() {
	seatedAt = "";
	if (!me.name) askForDetails();
	connect();
}

export function startAsAnotherPlayer() {
	keepInTab({ player: `${Number(tab.player ?? 1) + 1}` });
	Object.assign(me, { name: read(key("name")), secret: "" });
	start();
}

/** @param {{host: string, private: boolean}} hello */
export function greet(hello) {
	if (hello.host !== host) me.secret = "";
	host = hello.host;
	if (tab.host && tab.host !== host) {
		me.table = seatedAt = "";
		keepInTab({ watch: "" });
	}
	keepInTab({ host });
	me.secret ||= read(key(`secret:${host}`)) || randomId();
	write(key(`secret:${host}`), me.secret);
	// Another tab took the seat while this one was cut off.
	const sitter = seatedAt && read(key(`tab:${seatedAt}`));
	if (sitter && sitter !== thisTab) standDown();
	else if (!needsDetails) join();
	else if (hello.private && !me.code) reveal("code", true);
}

function join() {
	isJoining = true;
	goTo({ table: me.table || undefined, watch: Boolean(tab.watch) });
}

/** @param {{table?: string, watch?: boolean, fresh?: boolean}} where */
export function goTo(where) {
	const { name, secret, code } = me;
	if (secret) send({ type: "join", protocol: 1, name, secret, code: code || undefined, ...where });
}

/** Remembers the place that the host gave us. @param {import("./protocol.js").State} state */
export function settle({ table, you }) {
	const watch = you ? "" : "yes";
	if (!isJoining && table === me.table && watch === tab.watch) return;
	if (isJoining && openDialog()?.id === "welcome") closeDialog();
	isJoining = false;
	me.table = table;
	seatedAt = you ? table : "";
	if (you) write(key(`tab:${table}`), thisTab);
	write(key("name"), me.name);
	keepInTab({ watch }, `?${new URLSearchParams(me.code ? { table, code: me.code } : { table })}`);
}

/** @param {string} id @param {boolean} shown */
function reveal(id, shown) {
	/** @type {HTMLElement} */ (field(id).parentElement).hidden = !shown;
}

/** @param {{code?: string, message: string}} [refusal] */
export function askForDetails(refusal) {
	const isAboutCode = /code/.test(refusal?.code ?? "");
	needsDetails = Boolean(refusal) || !me.name;
	isJoining = false;
	for (const id of /** @type {const} */ (["name", "table", "code"])) field(id).value = me[id];
	reveal("table", Boolean(refusal && me.table) && !isAboutCode);
	reveal("code", isAboutCode || Boolean(refusal && me.code));
	showDialog("welcome");
	field(isAboutCode ? "code" : "name").select();
	if (refusal) announce(refusal.message);
	if (refusal?.code === "no_such_table") keepInTab({ watch: "" });
}

byId("enter").onsubmit = (event) => {
	event.preventDefault();
	for (const id of /** @type {const} */ (["name", "table", "code"])) me[id] = field(id).value.trim();
	needsDetails = false;
	join();
};
byId("welcome").onclose = () => needsDetails && !openDialog() && showDialog("welcome");
