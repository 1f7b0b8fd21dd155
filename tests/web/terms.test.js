// Matches and clocks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrive, play, seatAgainstWire, STOPPABLE } from "./support/browser.js";
import { startHost } from "./support/four.js";
import { startRelay } from "./support/relay.js";
import { eventually } from "./support/wait.js";
import { joinWire } from "./support/wire.js";

const STARTER_WINS = "1212121";

async function propose(tab, ...choices) {
	await tab.choose("Match or clock");
	for (const name of choices) await tab.page.getByRole("radio", { name, exact: true }).check();
	await tab.button("Propose").tap();
}

test("a match swaps the start but not colours or cards, and shows match point, the result and a rematch", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await propose(ann, "3");
	await ann.shows("#offer", /You ask to play a best of 3\./);
	await bob.answer();
	await ann.shows("#place", /round 1 · best of 3/);
	await play([ann, bob], STARTER_WINS);
	await ann.shows("#notes", /^Match point for you\.$/);

	await ann.button("Next round").tap();
	await bob.answer();
	await ann.shows("#standing", /Bob's turn/);
	await ann.shows("#players", /^Ann\s+You\s+1\s+Bob\s+Player 1\s+0$/);
	await bob.drop(4);
	await ann.column(4).locator(".disc.p2").waitFor();
	await ann.drop(5);
	await ann.column(5).locator(".disc.p1").waitFor();
	await bob.ask("resign");
	await ann.shows("#notes", /Bob resigned\. You win the match, 2–0!/);
	await ann.button("Review").tap();
	await ann.page.locator("#study-board .column:nth-child(4) .disc.p2").first().waitFor();
	await ann.close();

	await ann.button("Rematch").tap();
	await ann.shows("#offer", /You ask for a rematch/);
	await bob.answer();
	await ann.shows("#players", /^Ann\s+You\s+0\s+Bob\s+Player 2\s+0$/);
	await ann.shows("#totals", /wins 2–0/);
	await propose(ann, "Open");
	await bob.answer();
	await ann.shows("#news", /open play/);
	await ann.shows("#players", /^Ann\s+You\s+2\s+Bob/);
});

test("a preset is proposed as seconds and an increment, and the clock counts down for the mover alone", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, STOPPABLE);
	await propose(ann, "Open", "3+2");
	await bob.answer();
	assert.deepEqual([bob.state.match, bob.state.clock.seconds, bob.state.clock.increment], [null, 180, 2]);
	const clocks = async () => {
		const shown = await ann.page.getByRole("timer").allInnerTexts();
		return shown.map((time) => time.split(":").reduce((minutes, seconds) => minutes * 60 + Number(seconds), 0));
	};
	await ann.shows("#totals", /^3\+2/);
	assert.deepEqual(await clocks(), [180, 180]);
	await ann.stopTime();
	await play([ann, bob], "44");
	const [mine, his] = await clocks();
	// In steps, each with a pulse from the host, or the page would take it for silent.
	for (let step = 0; step < 4; step++) {
		const pulses = ann.pulses;
		await eventually(() => assert.ok(ann.pulses > pulses));
		await ann.page.clock.runFor(550);
	}
	const later = await clocks();
	assert.ok([2, 3].includes(mine - later[0]) && later[1] === his, `${[mine, his]} to ${later}`);
	await ann.page.clock.resume();

	bob.leave();
	await ann.shows("#notes", /The clocks are paused: Bob is away/);
	assert.equal(await ann.page.locator(".clock.running").count(), 0);
});

test("terms are shown before they are agreed, and running out of time is told and recorded", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await play([ann, bob], "4");
	await bob.ask("match", { best_of: 5, clock: { seconds: 5, increment: 0 } });
	await ann.shows("#offer", /Bob asks to end this round and play a best of 5, with 5 seconds each\./);
	await ann.button("Accept").tap();
	await bob.sees((state) => state.clock);
	const players = bob.state.you === 1 ? [bob, ann] : [ann, bob];
	for (const player of [...players, ...(players[0] === ann ? [ann] : [])]) await player.drop(1);
	await ann.shows("#notes", /Bob ran out of time\./);
	await ann.shows(".player:has(.p2) .clock", /^0:00$/);
	await ann.choose("History");
	await ann.shows("#rounds", /^Ann beat Bob\s+Round 2 · \d moves · Bob ran out of time/);
});

test("a match and a clock can be set before the guest comes", async (t) => {
	const host = await startHost(t);
	const ann = await arrive(t, host.url, "Ann");
	await ann.button("Match or clock").tap();
	for (const name of ["5", "3+2"]) await ann.page.getByRole("radio", { name, exact: true }).check();
	await ann.button("Set").tap();
	await ann.shows("#place", /best of 5/);
	const { state } = await joinWire(t, host, "Bob");
	assert.deepEqual([state.match.best_of, state.clock.seconds], [5, 180]);
});

test("the dialog shows a terminal's terms as they are, and a new clock keeps the match", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await bob.ask("match", { best_of: 9, clock: { seconds: 450, increment: 7 } });
	await ann.button("Accept").tap();
	await play([ann, bob], STARTER_WINS);
	await ann.choose("Match or clock");
	assert.deepEqual(await ann.page.locator("#terms label:has(:checked)").allInnerTexts(), ["9", "450s+7"]);
	await ann.close();
	await propose(ann, "5+3");
	await bob.answer();
	await ann.shows("#totals", /^5\+3/);
	await ann.shows("#place", /best of 9/);
	await ann.shows("#players", /^Ann\s.*You\s+1\s+Bob/s);
});

/** Ann is to move on a running clock. */
async function underClock(t, seconds) {
	const host = await startHost(t);
	const relay = await startRelay(t, host);
	const ann = await arrive(t, relay.url, "Ann");
	const bob = await joinWire(t, host, "Bob");
	await bob.ask("match", { clock: { seconds, increment: 0 } });
	await ann.button("Accept").tap();
	await play([ann, bob], "44");
	return [ann, bob, relay];
}

test("a page whose script stops for longer than its clock does not lose on time", async (t) => {
	const [ann, bob] = await underClock(t, 6);
	await ann.page.evaluate(() => {
		const end = Date.now() + 7000;
		while (Date.now() < end);
	});
	await play([ann, bob], "5", "44");
	assert.ok(bob.heard.some(({ clock }) => clock?.pause?.why === "silent" && clock.pause.player === 1));
	assert.equal(bob.state.result, null);
});

test("whichever way the link fails, the page shows that the clocks are paused, and why", async (t) => {
	const [ann, , relay] = await underClock(t, 600);
	relay.loseRequests();
	await ann.shows("#notes", /The clocks are paused: the host does not hear you/);
	relay.cut();
	relay.mend();
	await ann.page.locator(".clock.running").waitFor();
	relay.loseAnswers();
	await ann.shows("#notes", /The clocks are paused: the host is not heard/);
	assert.equal(await ann.page.locator(".clock.running").count(), 0);
});
