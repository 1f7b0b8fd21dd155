// One press does one thing. The second of a double tap, or of Enter twice, never reaches what the first brought there.
// Only a control of the class `repeats` takes both, and only while it stays under the finger or keeps the focus.
import { topLayer } from "../view/dialog.js";
import { make } from "../view/dom.js";

const DOUBLE_PRESS_MS = 500;
const FINGER_PX = 64;

/** @type {Set<HTMLElement>} */
const shields = new Set();

/** For a moment, an unseen shield takes every tap on that area. @param {{left: number, top: number, width: number, height: number}} area */
export function shield({ left, top, width, height }) {
	const element = make("div", "shield");
	Object.assign(element.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
	// Phones move a tap to the nearest thing that listens for one, so this must listen. It also keeps the focus.
	element.onmousedown = (event) => event.preventDefault();
	shields.add(element);
	topLayer().append(element);
	setTimeout(() => {
		shields.delete(element);
		element.remove();
	}, DOUBLE_PRESS_MS);
}

/** @param {{x: number, y: number}} point */
const shieldFinger = ({ x, y }) =>
	shield({ left: x - FINGER_PX / 2, top: y - FINGER_PX / 2, width: FINGER_PX, height: FINGER_PX });

/** A recent tap that got no shield. @type {{control: Element, x: number, y: number} | null} */
let lastTap = null;

/** Runs after everything else has been drawn. */
export function drawShields() {
	if (lastTap && !lastTap.control.contains(document.elementFromPoint(lastTap.x, lastTap.y))) {
		shieldFinger(lastTap);
		lastTap = null;
	}
	for (const element of shields) if (element.parentElement !== topLayer()) topLayer().append(element);
}

/** @param {Event} event */
function swallow(event) {
	event.stopImmediatePropagation();
	event.preventDefault();
}

let beganOnShield = false;

/** @param {PointerEvent} event */
function notePointer({ target }) {
	beganOnShield = target instanceof Element && target.matches(".shield");
	lastKey = null;
}

/** @param {MouseEvent} event */
function guardTap(event) {
	const { target, detail, clientX: x, clientY: y } = event;
	// A key's click, or a screen reader's, has no place.
	if (!detail || !(target instanceof Element)) return;
	if (beganOnShield) {
		beganOnShield = false;
		swallow(event);
		return;
	}
	const control = target.closest(".repeats, input, label");
	const tap = control && { control, x, y };
	lastTap = tap;
	if (tap) setTimeout(() => lastTap === tap && (lastTap = null), DOUBLE_PRESS_MS);
	else if (target instanceof HTMLDialogElement || target.closest("button")) shieldFinger({ x, y });
}

/** A recent Enter or Space, with no other key or tap since. @type {{target: Element} | null} */
let lastKey = null;
let isSpaceSwallowed = false;

/** @param {KeyboardEvent} event */
function guardKey(event) {
	const { key, target } = event;
	if ((key !== "Enter" && key !== " ") || !(target instanceof Element)) {
		lastKey = null;
		return;
	}
	const mayRepeat = target.matches("input, textarea") || (target === lastKey?.target && target.matches(".repeats"));
	if (lastKey && !mayRepeat) {
		isSpaceSwallowed = key === " ";
		swallow(event);
		return;
	}
	const press = { target };
	lastKey = press;
	setTimeout(() => lastKey === press && (lastKey = null), DOUBLE_PRESS_MS);
}

/** Space presses a button when it is let go. @param {KeyboardEvent} event */
function guardRelease(event) {
	if (isSpaceSwallowed) swallow(event);
	isSpaceSwallowed = false;
}

addEventListener("pointerdown", notePointer, { capture: true });
addEventListener("click", guardTap, { capture: true });
addEventListener("keydown", guardKey, { capture: true });
addEventListener("keyup", guardRelease, { capture: true });
