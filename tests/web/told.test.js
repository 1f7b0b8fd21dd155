// What players are told: the scenarios that the terminal's two front ends run too, and the page's own cases.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { newDevice, openTab, play, seatAgainstWire, STOPPABLE } from "./support/browser.js";
import { startHost } from "./support/four.js";
import { eventually } from "./support/wait.js";
import { joinWire } from "./support/wire.js";

const { scenarios } = JSON.parse(readFileSync(new URL("../data/scenarios.json", import.meta.url), "utf8"));

/** Runs in the page, and keeps every text that it shows. */
function recordWhatIsShown() {
	window.shown = new Set();
	new MutationObserver(() => {
		for (const id of ["standing", "notes", "news", "offer", "question"]) {
			const element = document.getElementById(id);
			if (element?.checkVisibility()) window.shown.add(element.innerText);
		}
	}).observe(document, { subtree: true, childList: true, attributes: true });
}

const everythingShown = (tab) => tab.page.evaluate(() => [...window.shown].join("\n"));

/** The asker has no button to accept, but the key still reaches the host. */
async function accept(tab) {
	if (await tab.button("Withdraw").isVisible()) await tab.page.keyboard.press("y");
	else await tab.button("Accept").tap();
}

const DEEDS = {
	drop: (tab, { column }) => tab.drop(column),
	undo: (tab) => tab.button("Undo").tap(),
	new_round: (tab) => tab.button("New round").tap(),
	resign: (tab) => tab.choose("Resign"),
	confirm: (tab) => tab.page.locator("#yes").tap(),
	accept,
	decline: (tab) => tab.button("Decline").tap(),
	withdraw: (tab) => tab.button("Withdraw").tap(),
	leave: (tab) => tab.page.close(),
};

for (const { name, steps } of scenarios) {
	test(name, async (t) => {
		const host = await startHost(t);
		const tabs = {};
		for (const player of ["Ann", "Bob"]) {
			const device = await newDevice(t);
			await device.addInitScript(recordWhatIsShown);
			tabs[player] = await openTab(device, host.url);
			await tabs[player].enter(player);
		}
		for (const step of steps) {
			const tab = tabs[step.by];
			if (step.do === "rejoin") tabs[step.by] = await openTab(tab.page.context(), host.url);
			else if (step.do) await DEEDS[step.do](tab, step);
			else if (step.never_sees) assert.ok(!(await everythingShown(tab)).includes(step.never_sees), step.never_sees);
			else {
				await eventually(async () => {
					const shown = await everythingShown(tab);
					assert.ok(shown.includes(step.sees), `${step.by} sees "${step.sees}" in:\n${shown}`);
				});
			}
		}
	});
}

test("an offer that lapses by a reload or a restart is told as that, on both sides", async (t) => {
	const [ann, bob, host] = await seatAgainstWire(t);
	await play([ann, bob], "4");
	await bob.ask("undo");
	await ann.shows("#offer", /Bob asks to undo/);
	await ann.page.reload();
	await ann.shows("#news", /Bob's offer to undo lapsed, because you (went away|reconnected)\./);

	await ann.button("New round").tap();
	await ann.shows("#offer", /You ask/);
	await host.stop();
	await host.startAgain();
	await ann.shows("#news", /Connected again\. The offer lapsed, because the host restarted\./);
});

test("waiting sends nothing but pings, so a strict host has nothing to refuse", async (t) => {
	const host = await startHost(t, { flags: ["--max-rate", "1"] });
	const device = await newDevice(t, STOPPABLE);
	const ann = await openTab(device, host.url);
	await ann.enter("Ann");
	await device.clock.runFor(3500);
	await joinWire(t, host, "Bob", { table: "den" });
	await ann.button("Play Bob").waitFor();
	assert.deepEqual(ann.sent, ["join"]);
	await ann.shows("#news", /^You are Ann, Player 1\.$/);
});

test("comings and goings are merged, and leave other news standing", async (t) => {
	const [ann, bob, host] = await seatAgainstWire(t, STOPPABLE);
	await play([ann, bob], "4");
	await ann.button("Undo").tap();
	await bob.sees((state) => state.offer);
	await ann.stopTime();
	await bob.answer(false);
	await joinWire(t, host, "Cy", { table: "elsewhere" });
	await ann.page.locator("#spoken").evaluate((spoken) => {
		window.lines = 0;
		new MutationObserver(() => window.lines++).observe(spoken, { childList: true });
	});
	const hopper = await joinWire(t, host, "Hopper", { watch: true, table: "elsewhere" });
	const visit = { protocol: 1, name: "Hopper", secret: "the secret of Hopper", watch: true };
	for (let hop = 0; hop < 21; hop++) await hopper.ask("join", { ...visit, table: hop % 2 ? "elsewhere" : "table-1" });
	await ann.shows("#place", /1 watching/);
	const news = await ann.page.locator("#news").innerText();
	assert.match(news, /Bob declined your offer to undo/);
	assert.equal(news.match(/watch/g).length, 1, news);
	assert.ok((await ann.page.evaluate(() => window.lines)) <= 12);
});

test("a button that cannot be used now says why", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	assert.ok(await ann.button("Undo").isDisabled());
	await ann.button("Undo").tap({ force: true });
	await ann.shows("#news", /There is no such disc to take back/);
	await play([ann, bob], "4");
	assert.ok(await ann.button("Undo").isEnabled());
	bob.leave();
	await ann.shows("#players", /Bob\s+Away/);
	assert.ok(await ann.button("Undo").isDisabled());
});

test("a declined undo is not told beside the one that was agreed before it", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, STOPPABLE);
	await play([ann, bob], "44");
	await ann.stopTime();
	for (const isAgreed of [true, false]) {
		await ann.page.keyboard.press("u");
		await bob.answer(isAgreed);
		await ann.shows("#news", isAgreed ? /taken back/ : /^Bob declined your offer to undo\.$/);
	}
});

test("an instruction goes once it has been followed", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await play([ann, bob], "4");
	for (const [opener, instruction, key] of [
		["?", /Esc closes this/, "Escape"],
		["x", /Press Y for yes/, "y"],
	]) {
		await ann.page.keyboard.press(opener);
		await ann.page.keyboard.press("z");
		await ann.shows("#news", instruction);
		await ann.page.keyboard.press(key);
		await eventually(async () => assert.doesNotMatch(await ann.page.locator("#news").innerText(), instruction));
	}
});
