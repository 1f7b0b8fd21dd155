// Elements and dialogs. Strings only ever become text nodes.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function make(tag, className, ...children) {
	const element = Object.assign(document.createElement(tag), { className });
	element.append(...children);
	return element;
}

/** @param {string} text @param {() => void} onclick */
export const button = (text, onclick, className = "") => Object.assign(make("button", className, text), { onclick });

/** @param {string} title @param {string} detail @param {HTMLElement[]} buttons */
export const listItem = (title, detail, ...buttons) =>
	make("li", "", make("div", "", make("p", "", title), make("p", "small", detail)), ...buttons);

/** @param {string} id @param {import("./protocol.js").Progress | null} progress */
export function showProgress(id, progress) {
	Object.assign(byId(id), { hidden: !progress, value: progress?.done ?? 0, max: progress?.total || 1 });
}

export const openDialog = () => /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog[open]"));

export const closeDialog = () => openDialog()?.close();

// A dialog hides the page, even from a screen reader, so news is repeated inside it.
const echo = Object.assign(make("p", ""), { role: "status" });

/** @param {string} id */
export function showDialog(id) {
	closeDialog();
	echo.textContent = "";
	byId(id).append(echo);
	/** @type {HTMLDialogElement} */ (byId(id)).showModal();
}

/** @param {string} shown @param {string} spoken */
export function announce(shown, spoken = shown) {
	byId("news").textContent = shown;
	(openDialog() ? echo : byId("spoken")).textContent = spoken;
}

for (const dialog of document.querySelectorAll("dialog")) {
	dialog.ariaLabel = dialog.querySelector("h2")?.textContent ?? "";
	if (dialog.id !== "welcome") dialog.append(button("Close", closeDialog, "close"));
}
