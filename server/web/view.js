// Draws the session.
/** @import {State} from "./protocol.js" */
import { board } from "./controls.js";
import { byId, make, showProgress } from "./dom.js";
import { drawOffer } from "./offer.js";
import { isBlocked, read } from "./saved.js";
import { hasCompany, isMyTurn, isOver, session } from "./session.js";
import { seatToAskFor, someoneWaiting } from "./tables.js";
import { count, name, resultNote, standing } from "./words.js";

const LINK = { connecting: "Connecting…", lost: "Reconnecting…", replaced: "Playing somewhere else." };
const BLOCKED = "This browser blocks storage. You can play, but closing the tab loses your seat and history.";

export function draw() {
	const { state, link, hint } = session;
	const headline = link !== "up" ? LINK[link] : state ? standing(state) : "";
	// A long name is cut short, not the word after it.
	const ending = headline.search(/'s turn\.$| wins!$|$/);
	const parts = [headline.slice(0, ending), headline.slice(ending)].filter(Boolean);
	byId("standing").replaceChildren(...parts.map((part) => make("span", "", part)));
	document.title = `${headline} · Four in a Row`;
	byId("board").className = `board ${isMyTurn() ? `ready p${state?.you}` : link === "up" ? "" : "offline"}`;
	byId("notes").textContent = `${state ? resultNote(state) : ""} ${isBlocked ? BLOCKED : ""}`.trim();
	for (const id of ["thinking", "reviewing"]) showProgress(id, session.thinking);
	drawOffer();
	drawButtons(link === "up" ? state : null);
	if (!state) return;
	const { table, watchers, round, draws, total_moves, moves, winning } = state;
	byId("place").textContent = watchers ? `${table} · ${watchers} watching` : table;
	byId("totals").textContent = `Round ${round} · ${count(draws, "draw")} · ${count(total_moves, "move")} in all`;
	byId("players").replaceChildren(playerCard(state, 1), playerCard(state, 2));
	const names = [name(state, 1), name(state, 2)];
	const advice = hint && { marked: hint.cells, best: [hint.best], verdicts: hint.columns };
	board.draw({ moves, names, winning, undoing: state.offer?.discs, ...advice });
}

/** @param {State} state @param {number} player */
function playerCard(state, player) {
	const seat = state.players[player - 1];
	const role = !seat ? "Free seat" : !seat.online ? "Away" : state.you === player ? "You" : `Player ${player}`;
	const text = make("div", "", make("p", "", name(state, player)), make("p", "small", role));
	const wins = Object.assign(make("b", "", `${seat?.wins ?? 0}`), {
		role: "img",
		ariaLabel: count(seat?.wins ?? 0, "win"),
	});
	const isUp = (state.turn ?? state.winner) === player;
	return make("div", isUp ? "player turn" : "player", make("i", `disc p${player}`), text, wins);
}

/** @param {State | null} state Null while there is no host to ask. */
function drawButtons(state) {
	const over = state && isOver(state);
	const together = state && hasCompany(state);
	const canUndo = together && state.moves && state.result?.reason !== "resigned";
	const seat = state && seatToAskFor(state);
	const waiting = someoneWaiting();
	const isWatching = session.state?.you === null;
	const shown = {
		resume: session.link === "replaced",
		second: session.link === "replaced",
		claim: seat && !state.offer,
		fresh: state && !together && !state.offer && (waiting || state.status !== "waiting" || !state.you),
		invite: state?.you && state.status === "waiting",
		undo: !isWatching,
		again: !isWatching,
		reactions: together,
		hint: !over && !isWatching,
		review: over,
	};
	const enabled = {
		undo: canUndo,
		back: canUndo && state.moves.length >= (state.you ?? 0),
		again: together,
		swap: together,
		hint: state?.hints && isMyTurn(),
		rule: state?.you,
		resign: state?.you && state.turn,
		browse: state,
		rename: state,
	};
	const labels = {
		claim: seat && state.players[seat - 1] ? `Ask for ${name(state, seat)}'s seat` : "Take the free seat",
		fresh: waiting ? `Play ${waiting}, who is waiting` : "Play someone else",
		rule: state?.hints ? "Forbid hints" : "Allow hints",
		mute: read("muted") ? "Show reactions" : "Mute reactions",
	};
	for (const [id, isOn] of Object.entries(shown)) byId(id).hidden = !isOn;
	for (const [id, isOn] of Object.entries(enabled)) byId(id).toggleAttribute("disabled", !isOn);
	for (const [id, text] of Object.entries(labels)) byId(id).textContent = text;
	byId("again").classList.toggle("primary", Boolean(over && !state.offer));
}
