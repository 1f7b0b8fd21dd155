// Takes in what the link reports. The page holds no rules: the host says what happened and what is allowed.
/** @import {Break} from "../link.js" */
/** @import {Refusal, Reply, State} from "../protocol.js" */
/** @import {TableView} from "./state.js" */
import { fetchLocalName } from "../link.js";
import { followsInPlay, isBlank, isOver, lacksStep, offerKey, PLAYERS } from "../snapshot.js";
import { keepGame, lastStepSeen } from "../storage/games.js";
import { keepFinishedRound } from "../storage/rounds.js";
import { isOn } from "../storage/settings.js";
import { hint } from "../text/coach.js";
import { WENT_BACK } from "../text/events.js";
import { joined } from "../text/grammar.js";
import { CONNECTED_AGAIN, LINK } from "../text/link.js";
import { whySuggested } from "../text/lobby.js";
import { openOffer, smallPrint } from "../text/offers.js";
import { overtaken } from "../text/questions.js";
import * as table from "../text/table.js";
import { exchangeHistory, fetchHistory, forgetSync, hearRounds } from "./history.js";
import { greet, settle } from "./joining.js";
import { between, clearNews, onArrival, say, speak, tell, unseenEvents } from "./news.js";
import { settleSentDisc } from "./play.js";
import { forgetRequests, hearDone, hearRefusal } from "./requests.js";
import { consultCoach, forgetQuestion, hearCoach, hearCoachRefusal } from "./study.js";
import { changed, newView, session } from "./state.js";

const REACTION_MS = 4000;
/** While a clock runs, the host sends four pulses a second, and pauses it after less silence than this. */
const CLOCK_SILENCE_MS = 1000;

let silence = 0;

/** @param {Reply} reply */
export function hear(reply) {
	watchForSilence();
	switch (reply.type) {
		case "pong":
		case "pulse":
		case "thinking":
			return;
		case "hello":
			forgetRequests();
			forgetSync();
			greet(reply);
			if (session.link === "other_host") speak(LINK.other_host.note);
			break;
		case "state":
			if (session.hello) hearState(session.hello.host, reply);
			break;
		case "error":
			if (reply.code === "engine_busy" || !hearRefusal(reply)) hearEngineRefusal(reply);
			break;
		case "done":
			hearDone(reply.id);
			break;
		case "notice":
			tell([{ text: reply.message, topic: "notice" }]);
			break;
		case "rounds":
			hearRounds(reply);
			break;
		case "tables":
			session.tables = reply.tables;
			break;
		case "lesson":
		case "tried":
		case "analysis":
		case "puzzle":
			hearCoach(reply);
			break;
		default:
			if (session.view) hearAtTable(session.view, reply);
	}
	changed();
}

/** A host that we do not hear cannot tell us that it has paused the clock. */
function watchForSilence() {
	const heardAt = performance.now();
	if (session.view?.silentSince) {
		session.view.silentSince = null;
		changed();
	}
	clearTimeout(silence);
	silence = setTimeout(() => {
		if (!session.view?.state.clock?.running) return;
		session.view.silentSince = heardAt;
		changed();
	}, CLOCK_SILENCE_MS);
}

/** @param {Break} cause */
export function hearBreak(cause) {
	if (session.link === cause) return;
	session.link = cause;
	session.tables = null;
	if (session.view?.hint.is === "thinking") session.view.hint = { is: "none" };
	session.view?.pointers.clear();
	forgetRequests();
	forgetQuestion();
	clearNews();
	speak(LINK[cause].note);
	if (cause === "blocked") lookUpLocalName();
}

async function lookUpLocalName() {
	session.localName = await fetchLocalName();
	changed();
}

/** @param {Refusal} refusal */
function hearEngineRefusal(refusal) {
	if (session.view?.hint.is === "thinking") session.view.hint = { is: "none" };
	if (!hearCoachRefusal(refusal)) say(refusal.message);
}

/** @param {TableView} view @param {Reply & {type: "hint" | "exact_hint" | "hinted" | "pointing" | "reaction"}} reply */
function hearAtTable(view, reply) {
	const { state } = view;
	if ((reply.type === "hint" || reply.type === "exact_hint") && reply.rev === state.rev) {
		if (view.hint.is !== "given" || view.hint.why !== reply.why) speak(hint(reply));
		view.hint = { is: "given", ...reply };
	} else if (reply.type === "hinted") {
		tell([{ text: table.hinted(state, reply.by), topic: "board" }]);
	} else if (reply.type === "pointing") {
		view.pointers.set(reply.by, reply.column);
	} else if (reply.type === "reaction" && (isOn("reactions") || reply.by === state.you)) {
		view.reactions.set(reply.by, reply);
		speak(table.reaction(state, reply.by, reply.reaction));
		setTimeout(() => {
			if (view.reactions.get(reply.by) === reply) view.reactions.delete(reply.by);
			changed();
		}, REACTION_MS);
	}
}

/** @param {string} host @param {State} state */
function hearState(host, state) {
	const wasDown = session.link !== "up";
	const before = session.view && continues(session.view.state, state) ? session.view.state : undefined;
	const hasGoneBack = wasDown && isEarlierThanSeen(before, state);
	const events = unseenEvents(before, state).map(({ kind }) => kind);
	settle(host, state);
	session.link = "up";
	const view = before && session.view && !hasGoneBack ? advance(session.view, state) : newView(state);
	session.view = view;

	const isNewHere = !before || wasDown || Boolean(before.you) !== Boolean(state.you);
	if (isNewHere || events.includes("offered")) clearNews();
	if (hasGoneBack) tell([{ text: WENT_BACK, topic: "notice" }]);
	else if (!before) tell(onArrival(state));
	else tell([{ text: wasDown ? CONNECTED_AGAIN : "", topic: "reply" }, ...between(before, state)]);
	settleSentDisc(state, wasDown);
	speak(whatStandsAnew(wasDown ? undefined : before, view));

	keepGame(state);
	keepFinishedRound(state);
	if (isNewHere || events.includes("continued")) exchangeHistory();
	else if (events.includes("device_added") || events.includes("rounds_added")) fetchHistory();
	closeOvertakenQuestion(before, state);
	consultCoach();
}

/** Whether `now` tells how the table that was on screen went on. @param {State} before @param {State} now */
function continues(before, now) {
	if (session.link === "connecting" || before.table !== now.table || isBlank(before) !== isBlank(now)) return false;
	// While one host runs, events tell of any change of game. A restored host or a twin may just have another one here.
	return before.game === now.game || before.run === now.run;
}

/** Whether the host has an earlier copy of the game than this browser has seen. @param {State | undefined} before @param {State} now */
function isEarlierThanSeen(before, now) {
	const step = before?.game === now.game ? before.trail?.at(-1) : now.you && lastStepSeen(now.game);
	return step ? lacksStep(now, step) : false;
}

/** @param {TableView} view @param {State} state */
function advance(view, state) {
	const before = view.state;
	view.state = state;
	view.stateAt = performance.now();
	if (offerKey(state) !== offerKey(before)) view.offerAt = view.stateAt;
	if (state.rev !== before.rev) {
		view.foundOver = isOver(state) && !followsInPlay(before, state);
		view.hint = { is: "none" };
		view.aim = null;
		view.pointers.clear();
	}
	for (const player of PLAYERS) if (!state.players[player - 1]?.online) view.pointers.delete(player);
	return view;
}

/** What has changed in the parts of the page that are not news, for a screen reader. @param {State | undefined} before @param {TableView} view */
function whatStandsAnew(before, { state, foundOver }) {
	const hasNewStanding = before?.rev !== state.rev || before.status !== state.status;
	const [best] = state.suggestions ?? [];
	const isNewBest = best && JSON.stringify(best) !== JSON.stringify(before?.suggestions?.[0]);
	const isNewOffer = !before || offerKey(before) !== offerKey(state);
	return joined([
		before?.watching !== state.watching && table.watching(state),
		hasNewStanding && joined([table.resultNote(state), table.standing(state, foundOver)]),
		table.holdUp(state) !== (before && table.holdUp(before)) && table.holdUp(state),
		isNewBest && whySuggested(best),
		state.offer && isNewOffer && joined([openOffer(state, state.offer), smallPrint(state, state.offer)]),
	]);
}

/** @param {State | undefined} before @param {State} state */
function closeOvertakenQuestion(before, state) {
	const open = session.confirmation;
	if (!open || open.round === null) return;
	if (before && state.you && state.round === open.round && state.status === "playing") return;
	session.confirmation = null;
	say(overtaken(open.question));
}
