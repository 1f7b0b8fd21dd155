// Who this tab is and where it sits: joining, coming back, and going elsewhere. The host decides where that is.
/** @import {Destination, Hello, Refusal, State} from "../protocol.js" */
/** @import {Outcomes} from "./requests.js" */
import { connect, standDown } from "../link.js";
import { isBlank } from "../snapshot.js";
import { becomePlayer, personId, savedName, saveName, savePersonId, secretFor } from "../storage/players.js";
import { keepInTab, read, tab, write } from "../storage/saved.js";
import { BAD_TABLE_IN_LINK, nameProblem } from "../text/lobby.js";
import { say } from "./news.js";
import { request, sendRequest } from "./requests.js";
import { changed, session } from "./state.js";

/** Tells this tab from another of the same player. */
const [RUN] = crypto.getRandomValues(new Uint32Array(1));

const query = new URLSearchParams(location.search);

export const me = {
	name: savedName(),
	table: query.get("table")?.trim() ?? "",
	/** The code that the next join gives. It is saved only once the host has confirmed it. */
	code: query.get("code") ?? "",
	secret: "",
};
/** Since the player last asked for their seat. From then on this tab yields to another that has it. */
let hasJoined = false;
/** The welcome form was sent, and has had no answer. */
let isSubmitted = false;
/** The player named this table, or has invited someone to it. */
let isTableChosen = Boolean(me.table) && !tab.waitsForAnyone;
/** Why the host is to pick a table, though we had one in mind. */
let detour = "";

export function start() {
	hasJoined = false;
	isSubmitted = false;
	session.link = "connecting";
	session.hello = null;
	session.sentDisc = null;
	session.welcome = me.name ? null : { refusal: null };
	connect();
	changed();
}

const codeKey = () => `code:${session.hello?.host}`;

/** @param {Hello} hello */
export function greet(hello) {
	const wasHere = session.hello?.host === hello.host;
	session.hello = hello;
	if (tab.host && tab.host !== hello.host) {
		session.link = "other_host";
		session.welcome = null;
		return;
	}
	if (session.link !== "lost" || session.welcome) session.link = "connecting";
	if (!wasHere || !me.secret) me.secret = secretFor(hello.host);
	me.code ||= read(codeKey());
	if (!session.welcome || isSubmitted) join();
}

/** @param {string} name @param {string} code */
export function enter(name, code) {
	const problem = nameProblem(name);
	if (problem) {
		session.welcome = { refusal: { code: "bad_name", message: problem } };
		changed();
		return;
	}
	me.name = name.trim();
	// A phone's keyboard may type the digits of another width.
	me.code = code.normalize("NFKC").trim() || me.code;
	isSubmitted = true;
	if (session.hello) join();
}

/** @param {string} name */
function joinAs(name) {
	const where = tab.waitsForAnyone ? { fresh: true } : { table: me.table || undefined, watch: Boolean(tab.watch) };
	const code = me.code || undefined;
	return { protocol: 1, name, player: personId(), secret: me.secret, code, run: RUN, pulse: true, ...where };
}

function join() {
	if (me.table && nameProblem(me.table)) giveUpTable(BAD_TABLE_IN_LINK);
	const { code } = me;
	const onAccepted = () => {
		say(detour);
		detour = "";
		// The host lets its own players in whatever code they give, but an invitation needs the right one.
		const state = session.view?.state;
		if (state?.private && !state.code && hasAnotherCode(code)) join();
	};
	sendRequest("join", { ...joinAs(me.name), rejoin: hasJoined }, { onRefusal: hearJoinRefused, onAccepted });
}

/** @param {string} why */
function giveUpTable(why) {
	me.table = "";
	isTableChosen = false;
	detour = why;
	keepInTab({ watch: "" });
}

/** Forgets a code that is not the host's, and turns to the saved one. @param {string} wrong */
function hasAnotherCode(wrong) {
	if (wrong && wrong === read(codeKey())) write(codeKey(), "");
	me.code = read(codeKey());
	return Boolean(me.code);
}

/** @param {Refusal} refusal */
function hearJoinRefused(refusal) {
	if (refusal.code === "resumed_elsewhere") {
		standDown("replaced");
	} else if (
		me.table &&
		(refusal.code === "no_such_table" || (refusal.code === "bad_name" && me.name === savedName()))
	) {
		giveUpTable(refusal.code === "bad_name" ? BAD_TABLE_IN_LINK : refusal.message);
		join();
	} else if (refusal.code === "wrong_code" && hasAnotherCode(me.code)) {
		join();
	} else {
		isSubmitted = false;
		session.link = "connecting";
		session.welcome = { refusal };
	}
}

/** Remembers who we are to the host, and the place that it gave us. @param {string} host @param {State} state */
export function settle(host, state) {
	if (!hasJoined || session.link !== "up") saveName(me.name);
	hasJoined = true;
	isSubmitted = false;
	session.welcome = null;
	// A blank state may be of no table at all.
	if (!isBlank(state)) me.table = state.table;
	if (state.code && state.code !== read(codeKey())) write(codeKey(), state.code);
	me.code = state.code ?? me.code;

	const seatId = state.you && state.players[state.you - 1]?.id;
	if (seatId && state.events.some(({ kind, who }) => kind === "device_added" && who?.you)) savePersonId(seatId);

	const isAlone = state.you && state.status === "waiting";
	const place = { host, watch: state.you ? "" : tab.watch, waitsForAnyone: isAlone && !isTableChosen ? "yes" : "" };
	const search = `?${linkOptions(state)}`;
	// Safari allows only so many changes of the history entry.
	const isKept = Object.entries(place).every(([key, value]) => tab[key] === value);
	if (!isKept || search !== (location.search || "?")) keepInTab(place, search);
}

/** What a link to this table carries. @param {State} state */
export function linkOptions({ code }) {
	return new URLSearchParams({ ...(me.table && { table: me.table }), ...(code && { code }) });
}

/** From now on the player waits for someone who has a link to this table. */
export function expectGuest() {
	isTableChosen = true;
	keepInTab({ waitsForAnyone: "" });
}

/** @param {Destination} where @param {Outcomes} [outcomes] */
export function goTo(where, outcomes = {}) {
	const onAccepted = () => {
		const { hello, view } = session;
		isTableChosen = Boolean(where.table);
		keepInTab({ watch: where.watch ? "yes" : "" });
		if (hello && view) settle(hello.host, view.state);
		outcomes.onAccepted?.();
	};
	request("go", where, { ...outcomes, onAccepted });
}

/** @param {string} name @param {Required<Outcomes>} outcomes */
export function rename(name, outcomes) {
	const onAccepted = () => {
		me.name = name;
		saveName(name);
		outcomes.onAccepted();
	};
	request("join", joinAs(name), { ...outcomes, onAccepted });
}

/** A new player comes to this tab's table, and a known one goes to their own. @param {number} number @param {string} [newName] */
export function playAs(number, newName) {
	becomePlayer(number);
	me.name = newName ?? savedName();
	startAt(newName ? me.table : "");
}

export function joinOtherHost() {
	keepInTab({ host: "" }, "/");
	me.code = "";
	startAt("");
}

/** @param {string} table */
function startAt(table) {
	me.table = table;
	isTableChosen = Boolean(table);
	keepInTab({ watch: "", waitsForAnyone: "" });
	session.view = null;
	start();
}
