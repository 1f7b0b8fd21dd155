// The rounds that a browser keeps.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fillStorage, play, seatAgainstWire } from "./support/browser.js";
import { backUp } from "./support/four.js";
import { eventually } from "./support/wait.js";
import { joinWire } from "./support/wire.js";

const ANN_WINS = "1212121";
const BOB_WINS = "12121232";

async function nextRound(ann, bob) {
	await ann.shows("#players", /Player 2/);
	await ann.button("New round").tap();
	await bob.answer();
}

test("a restore is told and erases no round; only a round's own undo replaces its result", async (t) => {
	const [ann, firstBob, first] = await seatAgainstWire(t);
	await play([ann, firstBob], ANN_WINS);
	const host = await backUp(t, first);
	let bob = await joinWire(t, host, "Bob");
	await nextRound(ann, bob);
	await play([ann, bob], BOB_WINS);

	const restored = await host.restore();
	await ann.shows("#news", /^This host has gone back to an earlier state of your game/);
	assert.doesNotMatch(await ann.page.locator("#news").innerText(), /taken back/);
	bob = await joinWire(t, restored, "Bob");
	await nextRound(ann, bob);
	await play([ann, bob], BOB_WINS);
	await ann.button("Undo").tap();
	await bob.answer();
	await ann.shows("#notes", /Bob's win stands/);
	await ann.page.reload();
	await play([ann, bob], "71", BOB_WINS.slice(0, -1));
	await ann.page.reload();
	await ann.shows("#standing", /you won/);
	await ann.hasHistory(/^Ann\s+2 – 1\s+Bob$/, [
		/^Ann beat Bob: Round 2 · 9 moves/,
		/^Bob beat Ann: Round 2 · 8 moves/,
		/^Ann beat Bob: Round 1 · 7 moves/,
	]);
});

test("a restore is told to a page that was closed meanwhile, and an undone round outlasts it", async (t) => {
	const [ann, firstBob, first] = await seatAgainstWire(t);
	await play([ann, firstBob], "1");
	const host = await backUp(t, first);
	let bob = await joinWire(t, host, "Bob");
	await play([ann, bob], ANN_WINS.slice(1), "1");
	await ann.button("Undo").tap();
	await bob.answer();
	await ann.shows("#notes", /Your win stands/);
	await ann.visit("about:blank");
	const restored = await host.restore();
	await ann.visit(restored.url);
	await ann.shows("#news", /gone back/);
	bob = await joinWire(t, restored, "Bob");
	await play([ann, bob], BOB_WINS.slice(1), "1");
	await ann.hasHistory(/^Ann\s+1 – 1\s+Bob$/, [/^Bob beat Ann: Round 1/, /^Ann beat Bob: Round 1/]);
});

test("a restore to a round's first finish does not take the place of its second", async (t) => {
	const [ann, firstBob, first] = await seatAgainstWire(t);
	await play([ann, firstBob], ANN_WINS);
	const host = await backUp(t, first);
	const bob = await joinWire(t, host, "Bob");
	async function undo() {
		await ann.button("Undo").tap();
		await bob.answer();
		await ann.shows("#notes", /win stands/);
	}
	await undo();
	await play([ann, bob], "32", ANN_WINS.slice(0, -1));
	await undo();
	await host.restore();
	await ann.shows("#news", /gone back/);
	await ann.hasHistory(/^Ann\s+0 – 1\s+Bob$/, [/^Bob beat Ann: Round 1 · 8 moves/]);
});

test("a history of over 5,000 rounds loses none, and keeps its place under a review, whose moves can be copied", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await play([ann, bob], ANN_WINS);
	await ann.page.evaluate(() => {
		const round = JSON.parse(localStorage[Object.keys(localStorage).find((key) => key.startsWith("round:"))]);
		for (let number = 1; number <= 5000; number++) {
			localStorage[`round:1:${number}`] = JSON.stringify({ ...round, id: `${number}`, game: "older", round: number });
		}
		Object.assign(localStorage, { "round:1:cut": '{"id":', "round:1:odd": '{"names":3}' });
	});
	await nextRound(ann, bob);
	await play([ann, bob], BOB_WINS);
	await ann.choose("History");
	await ann.shows("#opponents", /^Ann\s+5001 – 1\s+Bob$/);
	await ann.button("Show older rounds").tap();
	const button = ann.page.locator("#rounds button").nth(70);
	await button.tap();
	const place = await button.boundingBox();
	await ann.button("Copy").tap();
	await ann.button("Copied").waitFor();
	await ann.close();
	assert.deepEqual(await button.boundingBox(), place);
	await ann.close();
	await ann.choose("Change name");
	await ann.page.keyboard.press("Control+V");
	await eventually(async () => assert.equal(await ann.page.getByLabel("New name").inputValue(), ANN_WINS));
});

test("a round that ends while History is open appears in it", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await play([ann, bob], "4");
	await ann.choose("History");
	await ann.shows("#history", /No round has finished yet/);
	await bob.ask("resign");
	await ann.shows("#rounds", /^Ann beat Bob/);
	await ann.shows("#opponents", /^Ann\s+1 – 0\s+Bob$/);
});

test("a full storage is told, and its rounds are saved from the host once there is room", async (t) => {
	const [ann, bob, host] = await seatAgainstWire(t);
	const both = [/^Ann\s+1 – 1\s+Bob$/, [/^Bob beat Ann: Round 2/, /^Ann beat Bob: Round 1/]];
	await fillStorage(ann);
	await play([ann, bob], ANN_WINS);
	await nextRound(ann, bob);
	await play([ann, bob], BOB_WINS);
	await ann.shows("#notes", /storage is full/);
	await ann.hasHistory(...both);

	await ann.page.evaluate(() => localStorage.removeItem("filler"));
	await ann.page.reload();
	await ann.hasHistory(...both);
	await host.stop();
	assert.equal(await ann.page.evaluate(() => Object.keys(localStorage).filter((key) => /^round:/.test(key)).length), 2);
});
