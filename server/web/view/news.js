// Shows the news under the board, and reads it to a screen reader.
import { forgetReply, news } from "../session/news.js";
import { topDialog } from "./dialog.js";
import { byId, make, setText } from "./dom.js";

const ECHO_MS = 5000;

/** A dialog hides the page, even from a screen reader, so news is repeated over it. */
const echo = byId("echo");
let fading = 0;

function takeReplyAway() {
	if (news.lines.at(-1)?.topic === "reply") echo.replaceChildren();
	forgetReply();
}
// These come before the press is acted on, which may bring a new reply.
document.addEventListener("click", takeReplyAway, { capture: true });
document.addEventListener("keydown", ({ repeat }) => repeat || takeReplyAway(), { capture: true });

export function drawNews() {
	setText(byId("news"), news.lines.map(({ text }) => text).join(" "));
	const dialog = topDialog();
	if (echo.parentElement !== (dialog ?? byId("dock"))) {
		echo.replaceChildren();
		(dialog ?? byId("dock")).append(echo);
	}
	if (!news.unspoken) return;
	// A new element each time, so that the same words are read again.
	(dialog ? echo : byId("spoken")).replaceChildren(make("span", "", news.unspoken));
	news.unspoken = "";
	clearTimeout(fading);
	fading = setTimeout(() => echo.replaceChildren(), ECHO_MS);
}
