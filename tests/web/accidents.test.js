// Presses that must do nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, play, seatAgainstWire, seatTwo, STOPPABLE } from "./support/browser.js";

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
	await ann.canPress(ann.button("Accept"));
	await ann.page.keyboard.press("Enter");
	await ann.hasBoard("444");
	assert.ok(!ann.sent.includes("answer"));
	await bob.shows("#offer", /^$/);
});

test("an offer that has just replaced another cannot be accepted yet", async (t) => {
	const [ann, bob] = await seatTwo(t, { ...DESKTOP, hasFakeClock: true });
	await play([ann, bob], "44");
	await bob.button("Undo").click();
	await ann.canPress(ann.button("Accept"));
	await ann.button("Accept").hover();
	await ann.page.mouse.down();

	await ann.stopTime();
	await play([ann, bob], "5", "44");
	await bob.button("New round").click();
	await ann.shows("#offer", /Bob asks for a new round/);
	await ann.page.mouse.up();
	await ann.button("Accept").click({ force: true });
	await ann.page.keyboard.press("y");
	await ann.shows("#news", /The offer has just changed/);

	await ann.page.clock.resume();
	await ann.button("Decline").click();
	await bob.shows("#news", /Ann declined your offer of a new round/);
	await bob.hasBoard("445");
	assert.deepEqual(ann.sent, ["join", "drop", "drop", "answer"]);
});

test("resigning takes a confirmation, which Enter declines", async (t) => {
	const [ann, bob] = await seatTwo(t, DESKTOP);
	await play([ann, bob], "4");
	await ann.choose("Resign");
	await ann.page.keyboard.press("Enter");
	await ann.shows("#news", /You have not resigned/);
	await play([ann, bob], "4", "4");
	await ann.choose("Resign");
	await ann.button("Yes, resign").click();
	await bob.shows("#spoken", /Ann resigned\. You win!/);
	await ann.shows("#spoken", /You resigned/);
	assert.ok(await ann.button("Undo").isDisabled());
	assert.deepEqual(ann.sent, ["join", "drop", "resign"]);
});
test("the second tap of a double tap is not taken by what appears under it", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, STOPPABLE);
	await play([ann, bob], "44");
	const isOverBoard = async (locator) => {
		const [button, board] = [await locator.boundingBox(), await ann.page.locator("#board").boundingBox()];
		const middle = button.y + button.height / 2;
		assert.ok(middle > board.y && middle < board.y + board.height, "a second tap would land on the board");
	};
	await ann.choose("Settings");
	await isOverBoard(ann.button("Close"));
	await ann.doubleTap(ann.button("Close"));

	await ann.button("Menu").tap();
	await isOverBoard(ann.button("Forbid hints"));
	await ann.doubleTap(ann.button("Forbid hints"));
	await bob.answer();

	await ann.choose("Resign");
	await ann.doubleTap(ann.button("Keep playing"));
	await ann.shows("#news", /You have not resigned/);

	await ann.doubleTap(ann.button("Menu"));
	await ann.close();
	await play([ann, bob], "1", "44");
	assert.deepEqual(ann.sent, ["join", "drop", "allow_hints", "drop"]);
});

test("a tap meant for an offer is not taken by the buttons that come back in its place", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, STOPPABLE);
	let moves = "44";
	await play([ann, bob], moves);
	for (const answer of ["Accept", "Decline", null]) {
		await bob.ask("allow_hints", { allow: !bob.state.hints });
		const button = ann.button(answer ?? "Decline");
		await ann.canPress(button);
		const { x, y, width, height } = await button.boundingBox();
		const tap = () => ann.page.touchscreen.tap(x + width / 4, y + height / 2);
		await ann.stopTime();
		await (answer ? tap() : bob.answer(false));
		await ann.shows("#offer", /^$/);
		await tap();
		await ann.page.clock.resume();
		const columns = "127"[moves.length / 2 - 1].repeat(2);
		await play([ann, bob], columns, moves);
		moves += columns;
	}
	assert.deepEqual(ann.sent, ["join", "drop", "answer", "drop", "answer", "drop", "drop"]);
});

test("with the setting on, the first tap aims and only a second in that column drops", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await ann.choose("Settings");
	await ann.page.getByLabel("Confirm drops").check();
	await ann.page.reload();
	await ann.shows("#standing", /Your turn/);
	for (const column of [3, 5]) {
		await ann.column(column).tap();
		await ann.shows("#board .aimed", new RegExp(`^${column}$`));
	}
	await ann.shows("#news", /Tap column 5 again/);
	await ann.column(5).tap();
	await play([ann, bob], "5", "5");
	await ann.column(5).tap();
	await ann.shows("#board .aimed", /^5$/);
	assert.deepEqual(ann.sent, ["join", "join", "drop"]);
});

test("a double tap is one move, however quickly the opponent answers", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, STOPPABLE);
	const { x, y, width, height } = await ann.column(4).boundingBox();
	const presses = {
		4: () => ann.page.touchscreen.tap(x + width / 2, y + height / 2),
		7: () => ann.page.keyboard.press("Enter"),
	};
	let moves = "";
	for (const [column, press] of Object.entries(presses)) {
		await ann.page.keyboard.press("End");
		await ann.stopTime();
		await press();
		await bob.drop(1);
		await ann.hasBoard((moves += `${column}1`));
		await press();
		await ann.page.clock.resume();
		await play([ann, bob], "23", moves);
		moves += "23";
	}
	assert.deepEqual(ann.sent, ["join", "drop", "drop", "drop", "drop"]);
});

test("Enter or Space twice on a button that vanishes drops no disc, quickly or slowly", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, { ...DESKTOP, hasFakeClock: true });
	await play([ann, bob], "44");
	for (const [name, key, gap] of [
		["Accept", "Enter", 0],
		["Decline", "Enter", 2000],
		["Close", "Space", 0],
		["Close", "Enter", 2000],
	]) {
		await ann.page.keyboard.press("Home");
		await (name === "Close" ? ann.page.keyboard.press("?") : bob.ask("allow_hints", { allow: !bob.state.hints }));
		await ann.canPress(ann.button(name));
		await ann.button(name).focus();
		await ann.stopTime();
		await ann.page.keyboard.press(key);
		await ann.button(name).waitFor({ state: "hidden" });
		await ann.page.clock.runFor(gap);
		await ann.page.keyboard.press(key);
		await ann.page.clock.resume();
	}
	await play([ann, bob], "7", "44");
	assert.deepEqual(ann.sent, ["join", "drop", "answer", "answer", "drop"]);
});

test("a button that takes quick presses takes both, until something else comes in its place", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, STOPPABLE);
	await play([ann, bob], "4455637");
	await ann.button("Review").tap();
	await ann.shows("#caption-title", /^Move 4 of 7/);
	await ann.doubleTap(ann.button("Show the answer"));
	await ann.button("Play it out").waitFor();
	await ann.doubleTap(ann.button("Next"));
	await ann.shows("#caption-title", /^Move 5 of 7/);
});

test("the click that brings the window to the front drops no disc", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, DESKTOP);
	await ann.page.evaluate(() => dispatchEvent(new Event("blur")));
	await ann.column(4).click();
	await ann.shows("#news", /Tap column 4 again/);
	await ann.column(5).click();
	await bob.hasBoard("5");
});
