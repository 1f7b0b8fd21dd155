// What earlier releases left in a browser.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fillStorage, newDevice, openTab, play } from "./support/browser.js";
import { startHost, unpack } from "./support/four.js";
import { eventually } from "./support/wait.js";
import { joinWire } from "./support/wire.js";

const sampleFile = (format, name) => new URL(`../data/format-${format}/${name}`, import.meta.url);
const storedBy = (format) => JSON.parse(readFileSync(sampleFile(format, "local-storage.json"), "utf8"));
const sampleHost = (t, format) => startHost(t, { data: unpack(sampleFile(format, "page-host.tar.gz")) });

/** Opens the page in a browser that holds `stored`. */
async function openWith(t, host, stored, prepare) {
	const tab = await openTab(await newDevice(t), new URL("icon.svg", host.url));
	await tab.page.evaluate((items) => void Object.assign(localStorage, items), stored);
	await prepare?.(tab);
	await tab.visit(host.url);
	return tab;
}

const storedKeys = (tab, start) =>
	tab.page.evaluate((prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix)), start);

/** Waits until the host's records have taken the places of the migrated ones. */
const hasMerged = (tab) =>
	eventually(async () => {
		const keys = await storedKeys(tab, "round:1:");
		const finishes = await tab.page.evaluate((all) => all.map((key) => JSON.parse(localStorage[key]).finishes), keys);
		assert.ok(finishes.length && finishes.every(Boolean), `${finishes}`);
	});

const FORMAT_1_ROUNDS = [
	/^Bob beat Ann: Round 3 · 2 moves · Ann resigned: .*2026/,
	/^Ann and Bob drew: Round 2 · 42 moves: .*2026/,
	/^Ann beat Bob: Round 1 · 11 moves: .*2026/,
];
const FORMAT_2_ROUNDS = [
	/^Bob beat Ann: Round 4 · 8 moves: .*2026/,
	/^Ann beat Bob: Round 3 · 2 moves · Bob resigned: .*2026/,
	/^Ann beat Bob: Round 2 · 8 moves: .*2026/,
	/^Ann beat Bob: Round 1 · 7 moves: .*2026/,
];

test("what format 1 stored opens whole: both players, their seats, the setting and the rounds, each once", async (t) => {
	const ann = await openWith(t, await sampleHost(t, 1), storedBy(1));
	await ann.shows("#news", /You are Ann, Player 1, against Bob/);
	await hasMerged(ann);
	await ann.hasHistory(/^Ann\s+1 – 1\s+Bob\s+1 draw$/, FORMAT_1_ROUNDS);
	assert.deepEqual(await storedKeys(ann, "history"), []);
	await ann.choose("Settings");
	assert.equal(await ann.page.getByLabel("Show reactions").isChecked(), false);
	await ann.close();

	await ann.choose("Change player");
	await ann.button("Play as Bob").tap();
	await ann.shows("#news", /You are Bob, Player 2, against Ann/);
	await ann.hasHistory(/^Bob\s+1 – 1\s+Ann\s+1 draw$/, FORMAT_1_ROUNDS);
});

test("what format 2 stored opens whole: both players, their seats, the settings, the rounds and their lessons", async (t) => {
	const host = await sampleHost(t, 2);
	const ann = await openWith(t, host, storedBy(2));
	await ann.shows("#news", /You are Ann, Player 1, against Bob/);
	await hasMerged(ann);
	await ann.hasHistory(/^Ann\s+3 – 1\s+Bob$/, FORMAT_2_ROUNDS);
	await ann.choose("Settings");
	const switches = await ann.page.locator("#settings input").evaluateAll((boxes) => boxes.map((box) => box.checked));
	assert.deepEqual(switches, [false, true, false, false]);
	await ann.close();

	// An undo had reopened round 4, so its next finish replaces it.
	const bob = await joinWire(t, host, "Bob");
	await bob.drop(7);
	await ann.shows("#standing", /Your turn/);
	await bob.ask("resign");
	await ann.shows("#notes", /Bob resigned/);
	await ann.hasHistory(/^Ann\s+4 – 0\s+Bob$/, [/^Ann beat Bob: Round 4 .* resigned/, ...FORMAT_2_ROUNDS.slice(1)]);

	// A new lesson makes the page write the saved ones again.
	await ann.button("Review").tap();
	await ann.shows("#moments", /Key move|Move \d/);
	await ann.close();
	await host.stop();
	await ann.shows("#standing", /Reconnecting/);
	await ann.choose("History");
	await ann.page.locator("#rounds button").last().tap();
	await ann.shows("#moments [aria-pressed='true']", /Key move/);
	await ann.button("Show the answer").tap();
	await ann.shows("#caption-text", /Bob.* allowed a double threat/);
	await ann.page.locator("#graph .lead2").first().waitFor();
	await ann.close();
	await ann.close();

	await host.startAgain();
	await ann.shows("#standing", /You win|you won/);
	await ann.choose("Change player");
	await ann.button("Play as Cleo").tap();
	await ann.shows("#place", /^attic/);
	await ann.hasHistory(/^$/, []);
});

test("rounds that the host lacks are kept: under an earlier name, played twice, or beside entries that are no rounds", async (t) => {
	const stored = storedBy(2);
	const rounds = JSON.parse(stored.history);
	const twice = { ...rounds.at(-1), date: rounds.at(-1).date - 9000, names: ["Annie", "Bob"] };
	const history = JSON.stringify([null, { names: 3 }, ...rounds, twice]);
	const ann = await openWith(t, await startHost(t), { ...stored, history });
	await ann.hasHistory(/^Ann\s+4 – 1\s+Bob$/, [...FORMAT_2_ROUNDS, /^Annie beat Bob: Round 1/]);
});

test("each round of a game that format 2 split in two counts once", async (t) => {
	const [host, original, fork] = ["70870d9d9939f426", "9df59f436177a3c0", "da7f0aff89f8c422"];
	const seen = [
		[fork, 3, "4455667"],
		[original, 2, "1212121"],
		[original, 2, "12121232"],
		[original, 1, "1212121"],
	].map(([game, round, moves], age) => {
		const result = { moves, winning: [], winner: 2 - (moves.length % 2), reason: "line" };
		return { id: `${host} den ${round}`, game, date: 1.8e12 - age * 1000, names: ["Ann", "Bob"], ...result };
	});
	const stored = { [`secret:${host}:1`]: "the long secret of Ann", "name:1": "Ann", history: JSON.stringify(seen) };
	const ann = await openWith(t, await startHost(t, { data: unpack(sampleFile(2, "forks-folder.tar.gz")) }), stored);
	await hasMerged(ann);
	assert.equal((await storedKeys(ann, "round:1:")).length, 4);
});

test("a full storage loses no old round, and the migration ends once there is room", async (t) => {
	const stored = storedBy(2);
	const ann = await openWith(t, await startHost(t), stored, fillStorage);
	await ann.shows("#notes", /storage is full/);
	await ann.hasHistory(/^Ann\s+3 – 1\s+Bob$/, FORMAT_2_ROUNDS);
	assert.equal(await ann.page.evaluate(() => localStorage.history), stored.history);

	await ann.page.evaluate(() => localStorage.removeItem("filler"));
	await ann.page.reload();
	await ann.hasHistory(/^Ann\s+3 – 1\s+Bob$/, FORMAT_2_ROUNDS);
	assert.deepEqual(await storedKeys(ann, "history"), []);
});

test("an old history that cannot be read is left as it is", async (t) => {
	const host = await startHost(t);
	const ann = await openWith(t, host, { "name:1": "Ann", history: '[{"id":' });
	await ann.shows("#standing", /Waiting/);
	await play([ann, await joinWire(t, host, "Bob")], "1212121");
	await ann.hasHistory(/^Ann\s+1 – 0\s+Bob$/, [/^Ann beat Bob/]);
	assert.equal(await ann.page.evaluate(() => localStorage.history), '[{"id":');
});

test("the ids of old rounds are the start of a SHA-256, at every length", async (t) => {
	const tab = await openWith(t, await startHost(t), {});
	const texts = Array.from({ length: 150 }, (_, length) => `${"x".repeat(length)}${length % 3 ? "" : "é李🎲"}`);
	const found = await tab.page.evaluate(async (all) => all.map((await import("/storage/migrate.js")).digestOf), texts);
	const digest = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);
	assert.deepEqual(found, texts.map(digest));
});
