// Opening and closing dialogs. One may lie over another, which then keeps its place.
import { changed } from "../session/state.js";
import { byId } from "./dom.js";

/** @type {HTMLDialogElement[]} */
let opened = [];

/** @param {string} id */
const dialogOf = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** The lowest first. */
export const openDialogs = () => opened.filter((dialog) => dialog.open);

export const topDialog = () => openDialogs().at(-1);

/** Where something must be to be seen and touched. */
export const topLayer = () => topDialog() ?? document.body;

/** @param {string} id */
export const isOpen = (id) => dialogOf(id).open;

/** @param {string} id */
export function openDialogOver(id) {
	const dialog = dialogOf(id);
	if (dialog.open) return;
	opened = [...openDialogs(), dialog];
	// Closing gives the focus back, and on a column the Enter that was meant to close would drop a disc.
	if (document.activeElement?.matches("#board .column")) byId("board").focus({ preventScroll: true });
	dialog.dispatchEvent(new Event("opening"));
	dialog.showModal();
	dialog.scrollTop = 0;
	changed();
}

/** @param {string} id */
export function openDialog(id) {
	closeDialogs();
	openDialogOver(id);
}

/** @param {string} id */
export function closeDialog(id) {
	if (!isOpen(id)) return;
	dialogOf(id).close();
	changed();
}

export function closeDialogs() {
	for (const dialog of [...opened].reverse()) closeDialog(dialog.id);
}

/** @param {string} id @param {() => void} prepare */
export const whenOpening = (id, prepare) => byId(id).addEventListener("opening", prepare);

/** The browser tells of it a moment late, when the dialog may be open again. @param {string} id @param {() => void} tidy */
export const whenClosed = (id, tidy) => byId(id).addEventListener("close", () => isOpen(id) || tidy());

/** @param {HTMLElement} dialog @param {MouseEvent} event */
function isOnBackdrop(dialog, { target, clientX, clientY }) {
	const { left, right, top, bottom } = dialog.getBoundingClientRect();
	return target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom);
}

for (const dialog of document.querySelectorAll("dialog")) {
	const heading = dialog.querySelector("h2");
	if (heading) dialog.setAttribute("aria-labelledby", (heading.id ||= `${dialog.id}-title`));
	dialog.addEventListener("close", changed);
	const close = dialog.querySelector(".close");
	if (!close) continue;
	close.addEventListener("click", () => closeDialog(dialog.id));
	// A selection that is dragged out of the dialog ends in a click there too.
	let beganOnBackdrop = false;
	dialog.addEventListener("pointerdown", (event) => (beganOnBackdrop = isOnBackdrop(dialog, event)));
	dialog.addEventListener("click", (event) => beganOnBackdrop && isOnBackdrop(dialog, event) && closeDialog(dialog.id));
}
