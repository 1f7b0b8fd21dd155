// Everything else that a guest can do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrive, play, seatTwo } from "./support/browser.js";
import { startHost } from "./support/four.js";

test("offers: back to my move, withdrawing, and swapping seats with the wins", async (t) => {
	const [ann, bob] = await seatTwo(t);
	await play([ann, bob], "1213");
	await ann.choose("Back to my last move");
	await bob.shows("#offer", /Ann asks to undo the last two discs/);
	await bob.button("Accept").tap();
	await play([ann, bob], "12121", "12");
	await bob.button("New round").tap();
	await bob.button("Withdraw").tap();
	await bob.shows("#news", /You withdrew/);
	await ann.choose("New round, swap seats");
	await bob.button("Accept").tap();
	await bob.shows("#spoken", /Round 2 begins, with seats swapped\.\s+Your turn/);
	await bob.shows("#players", /^Bob\s+You\s+0\s+Ann\s+Player 2\s+1$/);
});

test("namesakes are told apart, and a full board is a draw", async (t) => {
	const host = await startHost(t, { flags: ["--max-rate", "0"] });
	const tabs = [await arrive(t, host.url, "Ann"), await arrive(t, host.url, "Ann")];
	await tabs[1].shows("#standing", /Ann \(1\)'s turn/);
	await tabs[0].shows("#players", /Ann \(1\)\s+You\s+0\s+Ann \(2\)/);
	await play(tabs, "547125662261271266215743771576315353334444");
	await tabs[0].shows("#standing", /A draw/);
	await tabs[0].shows("#totals", /1 draw · 42 moves/);
});

test("a third person watches, changes nothing, and later gets an empty seat by asking", async (t) => {
	const [ann, bob, host] = await seatTwo(t);
	await play([ann, bob], "4");
	const carol = await arrive(t, host.url, "Carol");
	await carol.shows("#news", /You are watching/);
	await ann.shows("#place", /1 watching/);
	await carol.column(4).tap();
	await carol.shows("#news", /only the two players/i);
	await play([ann, bob], "5", "4");
	await carol.hasBoard("45");

	await bob.page.close();
	await carol.button("Ask for Bob's seat").tap();
	await carol.shows("#offer", /You ask for Bob's seat/);
	await ann.shows("#offer", /Carol asks for Bob's seat and results/);
	await ann.button("Accept").tap();
	await carol.shows("#news", /You are Carol, Player 2/);
	await carol.page.reload();
	await play([ann, carol], "67", "45");
});

test("tables: playing someone who waits, resuming, opening and watching", async (t) => {
	const [ann, bob, host] = await seatTwo(t);
	await play([ann, bob], "4");
	await bob.page.close();
	const carol = await arrive(t, host.url, "Carol");
	await carol.button("Play someone else").tap();
	await ann.button("Play Carol, who is waiting").tap();
	await play([carol, ann], "12");
	await ann.page.reload();
	await ann.hasBoard("12");

	await ann.choose("Tables");
	await ann.shows("#listing", /table-1\s+Ann \(away\) v Bob \(away\)/);
	await ann.button("Resume table-1").tap();
	await ann.hasBoard("4");
	await ann.button("Play Carol, who is waiting").tap();
	await ann.hasBoard("12");
	await ann.choose("Tables");
	await ann.button("Resume table-1").tap();
	await ann.hasBoard("4");
	await carol.choose("Tables");
	await carol.button("Watch table-1").tap();
	await carol.hasBoard("4");
	await carol.page.reload();
	await carol.shows("#news", /You are watching/);

	await carol.choose("Tables");
	await carol.page.getByLabel("Open a table by name").fill("Carol's den");
	await carol.button("Open").tap();
	await carol.button("Invite someone").tap();
	const command = await carol.page.getByLabel("In a terminal").inputValue();
	assert.equal(command, `four join four.local:${host.url.port} --table 'Carol'\\''s den'`);
	const dan = await arrive(t, await carol.page.getByLabel("In a browser").inputValue(), "Dan");
	await dan.shows("#place", /Carol's den/);
	await dan.shows("#standing", /Carol's turn/);
});

test("reactions are shown unless muted", async (t) => {
	const [ann, bob] = await seatTwo(t);
	await ann.page.locator("#news").evaluate((news) => {
		window.shown = [];
		new MutationObserver(() => window.shown.push(news.textContent)).observe(news, { childList: true });
	});
	await bob.button("Good move").tap();
	await ann.shows("#news", /Bob said “Good move”/);
	await ann.choose("Mute reactions");
	await bob.button("Oops").tap();
	await bob.shows("#news", /You said “Oops”/);
	// The offer arrives after the reaction, so by then the reaction has been dealt with.
	await bob.choose("Forbid hints");
	await ann.button("Accept").waitFor();
	assert.deepEqual(await ann.page.evaluate(() => window.shown.filter((text) => text.includes("said"))), [
		"Bob said “Good move”.",
	]);
});

test("a hint judges each column, is made known, and can be forbidden", async (t) => {
	const [ann, bob] = await seatTwo(t);
	await play([ann, bob], "445566");
	await ann.button("Hint").tap();
	await ann.shows("#news", /Hint: column [37]\./);
	await ann.shows("#board .best", /^[37]$/);
	assert.equal(await ann.page.locator("#board .landing:not([data-verdict=''])").count(), 7);
	assert.equal(await ann.column(3).getAttribute("aria-description"), "Empty. Hint: win");
	await bob.shows("#news", /Ann took a hint/);
	await bob.choose("Forbid hints");
	await ann.button("Accept").tap();
	await ann.shows("#news", /Hints are off/);
	assert.ok(await ann.button("Hint").isDisabled());
	await play([ann, bob], "1", "445566");
	assert.equal(await ann.page.locator("#board :is(.best, .marked)").count(), 0);
});

test("a review names the move that lost, and history replays it later", async (t) => {
	const [ann, bob, host] = await seatTwo(t);
	const moves = "44536233157";
	await play([ann, bob], moves);
	await ann.button("Review").tap();
	await ann.button("Turning point").tap();
	await ann.hasBoard("445", "#past");
	await ann.shows("#caption", /Move 3, column 5.*Bob wins with perfect play/);
	assert.equal(await ann.page.locator("#strip i").count(), moves.length);
	await ann.isAccessible();

	await ann.page.reload();
	await ann.hasBoard(moves);
	await host.stop();
	await ann.choose("History");
	await ann.shows("#rounds", /^Ann v Bob: Ann won\s+.*\d{4}.*\s+Replay$/);
	await ann.button("Replay").tap();
	assert.equal(await ann.page.locator("#past .winning").count(), 4);
	assert.equal(await ann.page.getByLabel("Moves").inputValue(), moves);
	await ann.page.keyboard.press("ArrowLeft");
	await ann.hasBoard(moves.slice(0, -1), "#past");
	await ann.button("Back").tap();
	await ann.page.keyboard.press("ArrowLeft");
	await ann.hasBoard(moves.slice(0, -3), "#past");
	assert.ok(await ann.button("Turning point").isVisible());
});

test("a round that was never reviewed gets its review from history", async (t) => {
	const [ann, bob] = await seatTwo(t);
	await play([ann, bob], "44536233157");
	await ann.choose("History");
	await ann.button("Replay").tap();
	await ann.button("Turning point").tap();
	await ann.shows("#caption", /Move 3, column 5/);
});
