// The browser's Back closes a dialog, and warns before it leaves a round. Each of those has a history entry to go back from.
import { say } from "../session/news.js";
import { liveState } from "../session/state.js";
import { isUnderWay } from "../snapshot.js";
import { keepInTab, tab } from "../storage/saved.js";
import { BACK_AGAIN } from "../text/questions.js";
import { closeDialog, openDialogs } from "../view/dialog.js";

/** The `rev` at which the player was last warned. @type {number | undefined} */
let warnedAt;

/** How many entries of this page's own lie under the present one. */
const depth = () => Number(tab.depth ?? 0);

/** The first screen has nothing behind it. */
const closable = () => openDialogs().filter(({ id }) => id !== "welcome");

function stepsBack() {
	const state = liveState();
	return closable().length + Number(Boolean(state && isUnderWay(state) && state.rev !== warnedAt));
}

export function keepStepsBack() {
	while (depth() < stepsBack()) {
		history.pushState(null, "");
		keepInTab({ depth: `${depth() + 1}` });
	}
}

addEventListener("popstate", ({ state }) => {
	const from = depth();
	// The entry that we have come to is out of date in all but its depth.
	keepInTab({ depth: state?.depth });
	if (depth() >= from) return;
	const dialog = closable().at(-1);
	if (depth() >= stepsBack()) {
		// That entry was for something that has since closed by itself.
		history.back();
	} else if (dialog) {
		closeDialog(dialog.id);
	} else {
		warnedAt = liveState()?.rev;
		say(BACK_AGAIN);
	}
});
