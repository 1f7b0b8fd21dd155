// The player's past rounds, under their totals against each opponent.
/** @import {Total} from "../storage/games.js" */
/** @import {PastRound} from "../storage/rounds.js" */
import { beginReview } from "../session/study.js";
import { totals } from "../storage/games.js";
import { savedRounds } from "../storage/rounds.js";
import { recordsVersion } from "../storage/saved.js";
import { isolate } from "../text/grammar.js";
import * as text from "../text/history.js";
import { isOpen, openDialogOver, whenOpening } from "../view/dialog.js";
import { button, byId, fill, listItem, make } from "../view/dom.js";

const ROUNDS_AT_A_TIME = 50;

let shownCount = ROUNDS_AT_A_TIME;
let drawnVersion = -1;

/** @param {Total} total */
function totalItem(total) {
	const [mine, theirs] = total.names.map((name) => make("span", "name", isolate(name)));
	return make("li", "", mine, make("b", "", total.wins.join(" – ")), theirs, make("p", "small", text.besides(total)));
}

/** @param {PastRound} round */
function roundItem(round) {
	const review = button(text.REVIEW, () => {
		openDialogOver("study");
		beginReview(round);
	});
	return listItem([text.outcome(round), text.length(round), text.when(round.date)], review);
}

function drawLists() {
	drawnVersion = recordsVersion;
	const rounds = savedRounds();
	const opponents = totals(rounds);
	const shown = rounds.slice(0, shownCount);
	byId("no-rounds").hidden = opponents.length > 0;
	byId("head-to-head").hidden = !opponents.length;
	byId("past-rounds").hidden = !rounds.length;
	fill(byId("opponents"), JSON.stringify(opponents), () => opponents.map(totalItem));
	fill(byId("rounds"), JSON.stringify(shown), () => shown.map(roundItem));
	byId("older").hidden = rounds.length <= shownCount;
}

export function drawHistory() {
	if (isOpen("history") && drawnVersion !== recordsVersion) drawLists();
}

whenOpening("history", () => {
	shownCount = ROUNDS_AT_A_TIME;
	drawLists();
});
byId("older").onclick = () => {
	shownCount += ROUNDS_AT_A_TIME;
	drawLists();
};
