// Presses that must do nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, play, seatTwo } from "./support/browser.js";
import { eventually } from "./support/wait.js";

test("a press out of turn, or held into the turn, never becomes a drop", async (t) => {
	const [ann, bob] = await seatTwo(t, DESKTOP);
	const { keyboard, mouse } = bob.page;
	const repeatAndRelease = (key) => async () => {
		await keyboard.down(key);
		await keyboard.up(key);
	};
	await bob.column(6).hover();
	const holds = [
		...["6", "Enter", "Space"].map((key) => [() => keyboard.down(key), repeatAndRelease(key)]),
		[() => mouse.down(), () => mouse.up()],
	];
	let moves = "";
	for (const [index, [press, release]] of holds.entries()) {
		await press();
		const column = "1245"[index];
		await play([ann, bob], column, moves);
		await release();
		await play([ann, bob], column, moves + column);
		moves += column + column;
	}
	assert.deepEqual(bob.sent, ["join", "drop", "drop", "drop", "drop"]);
});

test("a double click drops one disc, and a full column says so", async (t) => {
	const [ann, bob] = await seatTwo(t, DESKTOP);
	await ann.column(4).dblclick();
	await play([ann, bob], "44444", "4");
	assert.deepEqual(ann.sent, ["join", "drop", "drop", "drop"]);
	await ann.column(4).click();
	await ann.shows("#news", /Column 4 is full/);
	await play([ann, bob], "5", "444444");
});

test("Enter meant for a column does not answer an offer", async (t) => {
	const [ann, bob] = await seatTwo(t, DESKTOP);
	await play([ann, bob], "44");
	await bob.button("New round").click();
	await ann.button("Accept").click({ trial: true });
	await ann.page.keyboard.press("Enter");
	await ann.hasBoard("444");
	assert.ok(!ann.sent.includes("answer"));
	await bob.shows("#offer", /^$/);
});

test("an offer that has just replaced another cannot be accepted yet", async (t) => {
	const [ann, bob] = await seatTwo(t, DESKTOP);
	await play([ann, bob], "44");
	await bob.button("Undo").click();
	await ann.button("Accept").click({ trial: true });
	await ann.button("Accept").hover();
	await ann.page.mouse.down();

	await ann.page.clock.install();
	// A slow machine can pass that moment before the page hears of it.
	await eventually(() => ann.page.clock.pauseAt(Date.now() + 1000));
	await play([ann, bob], "5", "44");
	await bob.button("New round").click();
	await ann.shows("#offer", /Bob asks for a new round/);
	await ann.page.mouse.up();
	await ann.button("Accept").click({ force: true });
	await ann.page.keyboard.press("y");

	await ann.page.clock.resume();
	await ann.button("Decline").click();
	await bob.shows("#news", /The answer is no/);
	await bob.hasBoard("445");
	assert.deepEqual(ann.sent, ["join", "drop", "drop", "answer"]);
});

test("resigning takes a confirmation, which Enter declines", async (t) => {
	const [ann, bob] = await seatTwo(t, DESKTOP);
	await play([ann, bob], "4");
	await ann.choose("Resign");
	await ann.page.keyboard.press("Enter");
	await play([ann, bob], "4", "4");
	await ann.choose("Resign");
	await ann.button("Yes, resign").click();
	await bob.shows("#spoken", /Ann resigned\. You win!/);
	await ann.shows("#spoken", /You resigned/);
	assert.ok(await ann.button("Undo").isDisabled());
	assert.deepEqual(ann.sent, ["join", "drop", "resign"]);
});
