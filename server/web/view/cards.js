// The two players' cards: name, score, clock, and what they have just said.
/** @import {TableView} from "../session/state.js" */
import { session } from "../session/state.js";
import { colourOf, isBlank, PLAYERS } from "../snapshot.js";
import { count } from "../text/grammar.js";
import { name, REACTIONS, role } from "../text/table.js";
import { timeLeft } from "../text/terms.js";
import { byId, make, setText } from "./dom.js";

const TICK_MS = 200;
const LITTLE_TIME_MS = 10_000;

const cards = PLAYERS.map((colour) => {
	const parts = {
		name: make("p", "name"),
		role: make("span", "role"),
		clock: Object.assign(make("span", "clock"), { role: "timer" }),
		score: Object.assign(make("b", "score"), { role: "img" }),
		reaction: make("p", "reaction"),
	};
	const text = make("div", "", parts.name, make("p", "small", parts.clock, parts.role));
	const element = make("div", "player", make("i", `disc p${colour}`), text, parts.score, parts.reaction);
	return { colour, element, ...parts };
});
byId("players").append(...cards.map(({ element }) => element));

export function drawCards() {
	const { view } = session;
	byId("players").classList.toggle("unknown", !view || isBlank(view.state));
	if (!view) return;
	const { state } = view;
	for (const card of cards) {
		const player = colourOf(card.colour, state.swapped);
		const seat = state.players[player - 1];
		const wins = state.match?.wins[player - 1] ?? seat?.wins ?? 0;
		card.element.classList.toggle("turn", (state.turn ?? state.winner) === player);
		card.element.classList.toggle("absent", !seat?.online);
		setText(card.name, name(state, player));
		setText(card.role, role(state, player));
		setText(card.score, `${wins}`);
		card.score.ariaLabel = count(wins, "win");
		setText(card.reaction, REACTIONS[view.reactions.get(player)?.reaction ?? ""] ?? "");
	}
	drawClocks(view);
}

/** The host keeps the time, and gives back what an outage takes; this only counts down for show. @param {TableView} view */
function drawClocks({ state: { clock, swapped }, stateAt, silentSince }) {
	for (const card of cards) {
		const player = colourOf(card.colour, swapped);
		const isTheirs = session.link === "up" && clock?.running === player;
		const isRunning = isTheirs && !silentSince;
		const spent = isTheirs ? Math.max(0, (silentSince ?? performance.now()) - stateAt) : 0;
		const left = Math.max(0, (clock?.left_ms[player - 1] ?? 0) - spent);
		card.clock.hidden = !clock;
		card.clock.classList.toggle("running", isRunning);
		card.clock.classList.toggle("low", left < LITTLE_TIME_MS);
		setText(card.clock, timeLeft(left));
	}
}

setInterval(() => session.view?.state.clock?.running && drawClocks(session.view), TICK_MS);
