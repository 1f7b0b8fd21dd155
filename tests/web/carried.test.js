// Games that an opponent carries between hosts. A relay gives both hosts one address, and so the page one storage.
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrive, play } from "./support/browser.js";
import { startHost } from "./support/four.js";
import { startRelay } from "./support/relay.js";
import { eventually } from "./support/wait.js";
import { joinWire } from "./support/wire.js";

const STARTER_WINS = "1212121";
const BOB = { player: "0000000000000b0b", table: "table-1" };

/** Ann on the page and Bob on the wire, and a way for both to go to another host. */
async function seatTravellers(t) {
	const home = await startHost(t, { flags: ["--max-rate", "0"] });
	const relay = await startRelay(t, home);
	const ann = await arrive(t, relay.url, "Ann");
	const bob = await joinWire(t, home, "Bob", BOB);
	async function moveTo(host, name = "Bob", fields = {}) {
		relay.leadTo(host);
		await ann.button("Join this host").tap();
		await ann.shows("#players", /You/);
		return joinWire(t, host, name, { ...BOB, ...fields });
	}
	return { ann, bob, home, moveTo };
}

test("a carried game is shown whole before it is agreed, and the page hands over the rounds that the host lacks", async (t) => {
	const { ann, bob, moveTo } = await seatTravellers(t);
	await bob.ask("match", { best_of: 5, clock: { seconds: 180, increment: 2 } });
	await ann.button("Accept").tap();
	await play([ann, bob], STARTER_WINS);
	await ann.button("Next round").tap();
	await bob.answer();
	await bob.drop(4);
	const game = { ...bob.carried(), played_at: Math.floor(new Date().setDate(new Date().getDate() - 1) / 1000) };

	const robert = await moveTo(await startHost(t), "Robert");
	await robert.ask("continue", { game });
	await ann.shows("#offer", /Robert asks to continue a game from another host\./);
	await ann.shows("#offer", /Robert \(as Bob\) 0, Ann 1, round 2, from yesterday\. Best of 5, at 0–1\. Clock 3\+2/);
	await ann.canPress(ann.button("Accept"));
	assert.equal(await ann.page.locator("#offer .disc").count(), 1);
	await ann.isAccessible();
	await ann.button("Accept").tap();
	await ann.shows("#news", /The game that Robert brought goes on here/);
	await ann.shows("#players", /^Ann\s.*You\s+1\s+Robert/s);
	await eventually(async () => assert.deepEqual(await robert.history(), [STARTER_WINS]));
	await ann.hasHistory(/^Ann\s+1 – 0\s+Robert$/, [/^Ann beat (Bob|Robert): Round 1/]);
});

test("many rounds are handed over in requests that the host takes", async (t) => {
	const { ann, bob, moveTo } = await seatTravellers(t);
	const name = "李".repeat(32);
	await bob.ask("join", { ...bob.identity, ...BOB, name });
	const rounds = 20;
	for (let round = 1; round <= rounds; round++) {
		await ann.shows("#place", new RegExp(`round ${round}$`));
		await play([ann, bob], "4");
		await bob.ask("resign");
		await ann.shows("#standing", /You win/);
		await ann.page.keyboard.press("r");
		await bob.answer();
	}
	const game = bob.carried();
	const carrier = await moveTo(await startHost(t), name);
	await carrier.ask("continue", { game });
	await ann.button("Accept").tap();
	await eventually(async () => assert.equal((await carrier.history()).length, rounds));
	assert.ok(ann.sent.filter((type) => type === "add_rounds").length > 1);
});

test("a new phone's totals agree with the cards where no host has the rounds, and it lists them once one does", async (t) => {
	const home = await startHost(t);
	const [annAtHome, bobAtHome] = [await joinWire(t, home, "Ann"), await joinWire(t, home, "Bob", BOB)];
	await play([annAtHome, bobAtHome], STARTER_WINS);
	await annAtHome.ask("new_round");
	await bobAtHome.answer();
	await bobAtHome.ask("history");
	const { rounds } = bobAtHome.heard.findLast(({ type }) => type === "rounds");

	const away = await startHost(t);
	const ann = await arrive(t, away.url, "Ann");
	const bob = await joinWire(t, away, "Bob", BOB);
	await bob.ask("continue", { game: bobAtHome.carried() });
	await ann.button("Accept").tap();
	await ann.shows("#players", /^Ann\s+You\s+1\s+Bob/);
	await ann.hasHistory(/^Ann\s+1 – 0\s+Bob\s+1 round played elsewhere, not listed$/, []);
	await bob.ask("add_rounds", { rounds });
	await ann.hasHistory(/^Ann\s+1 – 0\s+Bob$/, [/^Ann beat Bob: Round 1/]);
});

test("a win that is undone at another host counts once, and the old board takes no disc meanwhile", async (t) => {
	const { ann, bob, home, moveTo } = await seatTravellers(t);
	await play([ann, bob], STARTER_WINS);
	const game = bob.carried();
	bob.leave();

	const guest = await moveTo(await startHost(t));
	await guest.ask("continue", { game });
	await ann.button("Accept").tap();
	await ann.shows("#standing", /you won/);
	await ann.button("Undo").tap();
	await guest.answer();
	await play([ann, guest], "72", STARTER_WINS.slice(0, -1));
	const later = guest.carried();

	const back = await moveTo(home, "Bob", { known: [[later.id, later.trail.at(-1)]] });
	await ann.shows("#standing", /This game went on elsewhere/);
	await ann.shows("#notes", /Bob has a later copy of it\. No disc drops/);
	await back.ask("continue", { game: later });
	await ann.button("Accept").tap();
	await ann.shows("#players", /^Ann\s+You\s+0\s+Bob\s+Player 2\s+1$/);
	await ann.hasHistory(/^Ann\s+0 – 1\s+Bob$/, [/^Bob beat Ann: Round 1 · 8 moves/]);
});

test("the clock of an old board does not run against a round that was finished elsewhere", async (t) => {
	const { ann, bob, home, moveTo } = await seatTravellers(t);
	await bob.ask("match", { clock: { seconds: 600, increment: 0 } });
	await ann.button("Accept").tap();
	await play([ann, bob], "1212");
	const game = bob.carried();
	bob.leave();
	const guest = await moveTo(await startHost(t));
	await guest.ask("continue", { game });
	await ann.button("Accept").tap();
	await play([ann, guest], "121", "1212");
	const later = guest.carried();

	const back = await moveTo(home, "Bob", { known: [[later.id, later.trail.at(-1)]] });
	await ann.shows("#standing", /This game went on elsewhere/);
	assert.equal(await ann.page.locator(".clock.running").count(), 0);
	await back.ask("continue", { game: later });
	await ann.button("Accept").tap();
	await ann.hasBoard(STARTER_WINS);
	await ann.hasHistory(/^Ann\s+1 – 0\s+Bob$/, [/^Ann beat Bob: Round 1/]);
});

test("the page hands a host the later result of a round that it still has an earlier one of", async (t) => {
	const { ann, bob, home, moveTo } = await seatTravellers(t);
	await play([ann, bob], STARTER_WINS);
	const game = bob.carried();
	bob.leave();
	const guest = await moveTo(await startHost(t));
	await guest.ask("continue", { game });
	await ann.button("Accept").tap();
	await guest.sees(({ moves }) => moves);
	await guest.ask("undo");
	await ann.button("Accept").tap();
	await play([ann, guest], "72", STARTER_WINS.slice(0, -1));
	await ann.button("New round").tap();
	await guest.answer();
	const later = guest.carried();

	const back = await moveTo(home);
	await back.ask("continue", { game: later });
	await ann.button("Accept").tap();
	await eventually(async () => assert.deepEqual(await back.history(), ["12121272"]));
	await ann.hasHistory(/^Ann\s+0 – 1\s+Bob$/, [/^Bob beat Ann: Round 1 · 8 moves/]);
});
