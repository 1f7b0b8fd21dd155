// Hints, and the study board: reviews, tries and practice.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ANIMATED, PHONE, play, seatAgainstWire } from "./support/browser.js";
import { eventually } from "./support/wait.js";

/** Bob's second move lets Ann make a row of three that is open at both ends. */
const DOUBLE_THREAT = "4455637";
/** At move 13 the loser plays right under the winner's four. */
const LANDING_SPACE = "75654433636622";

test("a hint says how soon each column loses, and can be forbidden", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	const moves = LANDING_SPACE.slice(0, 12);
	await play([ann, bob], moves);
	await ann.button("Hint").tap();
	await ann.shows("#advice", /^Hint: .*Avoid column 2/);
	const outlook = async (column) => (await ann.column(column).getAttribute("aria-description")).split("Hint: ")[1];
	await ann.shows("#advice", /Every column loses with perfect play. Column 4 lasts longest, and loses in 12/);
	assert.deepEqual([await outlook(2), await outlook(4)], ["loses in\u00a01", "loses in\u00a012"]);
	assert.equal(await ann.page.locator("#board [data-outlook='loss']").count(), 7);
	await bob.sees(() => bob.heard.some(({ type }) => type === "hinted"));

	await bob.ask("allow_hints", { allow: false });
	await ann.button("Accept").tap();
	await ann.shows("#news", /Hints are off/);
	assert.ok(await ann.button("Hint").isDisabled());
	await play([ann, bob], "1", moves);
	await ann.shows("#advice", /^$/);
	assert.equal(await ann.page.locator("#board :is(.best, .marked)").count(), 0);
});

/** Waits until the columns of the board for study say that. */
const values = (tab, expected) =>
	eventually(async () => {
		const words = (cells) => cells.map((cell) => cell.dataset.words.replace("\u00a0", " "));
		assert.deepEqual(await tab.page.locator("#study-board .landing").evaluateAll(words), expected);
	});
const HIDDEN = Array(7).fill("");

test("the review asks first, then answers, plays it out, and has the rest one step further", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, { ...PHONE, ...ANIMATED });
	await ann.page.keyboard.press("v");
	await ann.shows("#news", /The review opens when the round is over/);
	await play([ann, bob], LANDING_SPACE);
	await ann.button("Review").tap();
	await ann.shows("#caption", /^Move 13 of 14: Ann, column 2\s+What was better\?/);
	await ann.shows("#moments [aria-pressed='true']", /^1\s*Key move$/);
	const past = ann.page.locator("#study-board");
	await ann.hasBoard(LANDING_SPACE.slice(0, 12), "#study-board");
	await values(ann, HIDDEN);
	assert.equal(await past.locator(":is(.best, .marked, .winning)").count(), 0);

	await ann.button("Show the answer").tap();
	await ann.shows("#caption-text", /Ann.*Bob/);
	await values(
		ann,
		[4, 1, 4, 12, 4, 4, 4].map((moves) => `loses in ${moves}`),
	);
	assert.deepEqual(await past.locator(".best").allInnerTexts(), ["4"]);
	await ann.button("Play it out").tap();
	await ann.hasBoard(LANDING_SPACE, "#study-board");
	const foretold = past.locator(".winning .foretold[data-order='1']");
	assert.equal(await foretold.evaluate((disc) => getComputedStyle(disc).animationName), "foretell");
	assert.equal(await past.locator(".winning").count(), 4);

	await ann.button("More").tap();
	await ann.shows("#caption-title", /^Move 1 of 14: Ann, column 7$/);
	await ann.button("Next").tap();
	await ann.hasBoard("7", "#study-board");
	for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) await ann.page.keyboard.press(key);
	await ann.hasBoard("75", "#study-board");
	await ann.page.locator("#graph .lead2").first().waitFor();
	await ann.page.keyboard.press("End");
	await ann.shows("#caption-text", /Bob.* won/);
});

test("after a wrong try the next tap is the next try, after a right one it plays on, and the table is left alone", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await play([ann, bob], LANDING_SPACE);
	const { rev } = bob.state;
	const before = LANDING_SPACE.slice(0, 12);
	await ann.button("Review").tap();
	await ann.shows("#caption-title", /^Move 13/);
	await ann.page.locator("#study-board .column").nth(1).tap();
	await ann.shows("#caption", /Not that one.*can land on top.*dropped in column 2, and that is four/s);
	await ann.hasBoard(LANDING_SPACE, "#study-board");

	await ann.page.keyboard.press("4");
	await ann.shows("#caption", /That holds out.*Column 4 lasts longest.*You can play on/s);
	const [, answer] = (await ann.page.locator("#caption-small").innerText()).match(/column (\d)/);
	await ann.hasBoard(`${before}4${answer}`, "#study-board");
	await ann.page.keyboard.press("2");
	await ann.shows("#caption", /Not that one/);
	await ann.isAccessible();
	await ann.button("Back").tap();
	await ann.hasBoard(`${before}4${answer}`, "#study-board");
	await ann.button("Back to the round").tap();
	await ann.hasBoard(before, "#study-board");
	await ann.close();
	await ann.hasBoard(LANDING_SPACE);
	assert.equal(bob.state.rev, rev);
});

test("study starts on the empty board, moves for either side or lets the coach, and keeps the values in sight", async (t) => {
	const [ann] = await seatAgainstWire(t);
	await ann.choose("Study");
	await values(ann, ["loses in 20", "loses in 21", "draws", "wins in 21", "draws", "loses in 21", "loses in 20"]);
	for (const [played, column] of [..."4455"].entries()) {
		await ann.page.keyboard.press(column);
		await ann.hasBoard("4455".slice(0, played + 1), "#study-board");
	}
	await ann.shows("#caption-text", /Orange.* to move. Column \d gives you threats/);
	for (const move of [5, 6, 7]) {
		await ann.button("Coach moves").tap();
		await ann.shows("#caption-title", new RegExp(`^Move ${move} of your line`));
	}
	await ann.shows("#caption-text", /Orange.* has won/);
	await ann.page.keyboard.press("1");
	await ann.shows("#study-problem", /This line has ended/);
	await ann.page.keyboard.press("Home");
	await ann.hasBoard("", "#study-board");
});

test("practice sets ten puzzles that get harder, goes on with Enter, sums up, and sets a missed one again", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await ann.choose("Practice");
	const set = [];
	for (let number = 1; number <= 10; number++) {
		await ann.shows("#study-of", new RegExp(`^Puzzle ${number} of 10, ${Math.max(number - 2, 0)} right$`));
		await ann.shows("#caption-title", /Your move/);
		const moves = await ann.page.locator("#moves").inputValue();
		set.push(moves);
		await ann.shows("#caption-small", moves.length % 2 ? /You have the yellow rings/ : /You have the orange discs/);
		if (number > 5) await ann.shows("#caption-text", /^Find the best move.$/);
		if (number === 1) {
			await ann.button("Show the answer").tap();
		} else {
			await bob.ask("analyse", { moves });
			const analysis = () => bob.heard.find((reply) => reply.type === "analysis" && reply.moves === moves);
			await bob.sees(analysis);
			await ann.page.keyboard.press(`${analysis().hint.best}`);
		}
		await ann.button(number < 10 ? "Next puzzle" : "See the result").waitFor();
		await ann.page.keyboard.press("Enter");
	}
	assert.equal(set.lastIndexOf(set[0]), 4);
	await ann.shows("#caption", /9 of 10 right\s+You went up from grade 0 to grade 9 of 12/);
	await ann.isAccessible();
	await ann.button("Another set").tap();
	await ann.shows("#study-of", /^Puzzle 1 of 10, 0 right$/);
});

test("practice begins with a mistake from a round that the player lost, once, and never with the opponent's", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await play([ann, bob], DOUBLE_THREAT);
	async function firstPuzzle() {
		await ann.choose("Practice");
		await ann.shows("#caption-title", /Your move/);
		const task = await ann.page.locator("#caption-text").innerText();
		const moves = await ann.page.locator("#moves").inputValue();
		await ann.close();
		return { task, moves };
	}
	assert.doesNotMatch((await firstPuzzle()).task, /your round/);

	await ann.choose("Swap seats");
	await bob.answer();
	await play([bob, ann], DOUBLE_THREAT);
	const task = "This is from your round against Bob. Find the best move.";
	assert.deepEqual(await firstPuzzle(), { task, moves: "445" });
	assert.doesNotMatch((await firstPuzzle()).task, /your round/);
});

test("a review says first how the round ended, and its main button keeps its place on a low phone", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, { ...PHONE, viewport: { width: 320, height: 454 } });
	await play([ann, bob], "4455");
	await bob.ask("resign");
	await ann.button("Review").tap();
	await ann.shows("#study-of", /^Bob resigned, so Ann won$/);
	await ann.shows("#caption-text", /What was better/);
	const asking = await ann.button("Show the answer").boundingBox();
	assert.ok(asking.y + asking.height <= 454);
	await ann.button("Show the answer").tap();
	assert.deepEqual(await ann.button("Play it out").boundingBox(), asking);
});

test("a lesson that an earlier release saved opens without the coach, also beside damaged ones", async (t) => {
	const [ann, bob, host] = await seatAgainstWire(t);
	await play([ann, bob], DOUBLE_THREAT);
	await host.stop();
	const moment = {
		move: 4,
		kind: "allowed_double_threat",
		text: "Old words.",
		line: "",
		better: [3],
		cells: [],
		four: [],
	};
	const lesson = { summary: "Old summary.", key: 4, moments: [moment], leading: 1, puzzle: null };
	const saved = JSON.stringify([null, 7, { lesson: {} }, { key: `${DOUBLE_THREAT} null`, lesson }]);
	await ann.page.evaluate((text) => localStorage.setItem("lessons", text), saved);
	await ann.shows("#standing", /Reconnecting/);
	await ann.choose("History");
	await ann.page.locator("#rounds button").tap();
	await ann.shows("#caption-text", /Find a better column/);
	await ann.button("Show the answer").tap();
	await ann.shows("#caption-text", /^Old words.$/);
});

test("history gives a review between rounds, and keeps it for when the coach is not there", async (t) => {
	const [ann, bob, host] = await seatAgainstWire(t);
	await play([ann, bob], DOUBLE_THREAT);
	await ann.button("New round").tap();
	await bob.answer();
	await play([ann, bob], "4");
	await ann.choose("History");
	await ann.page.locator("#rounds button").tap();
	await ann.shows("#study-problem", /when the round at your table is over/);
	await ann.hasBoard(DOUBLE_THREAT, "#study-board");
	assert.ok(!ann.sent.includes("lesson"));

	await bob.ask("resign");
	await ann.shows("#moments", /Key move/);
	const keyMove = await ann.page.locator("#caption-text").innerText();
	assert.match(keyMove, /What was better/);
	await ann.page.reload();
	await ann.shows("#notes", /Bob resigned/);
	await host.stop();
	await ann.shows("#standing", /Reconnecting/);
	await ann.choose("History");
	await ann.page.locator("#rounds button").last().tap();
	await ann.shows("#moments", /Key move/);
	assert.equal(await ann.page.locator("#caption-text").innerText(), keyMove);
	await ann.page.keyboard.press("3");
	await ann.shows("#study-problem", /when the host is back/);
});
