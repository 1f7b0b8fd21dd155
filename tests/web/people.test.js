// One person on several devices and at several addresses, and people who only share a name.
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrive, MAIN_BUTTON, play, seatAgainstWire } from "./support/browser.js";
import { guests, startHost } from "./support/four.js";
import { startRelay } from "./support/relay.js";
import { eventually } from "./support/wait.js";
import { joinWire } from "./support/wire.js";

const STARTER_WINS = "1212121";

const personOf = (tab) => tab.page.evaluate(() => localStorage["person:1"]);

async function claim(tab) {
	await tab.shows(MAIN_BUTTON, /^I am /);
	await tab.page.locator(MAIN_BUTTON).tap();
	await tab.shows("#offer", /You ask to go on as/);
}

test("a new phone is added by the old one, becomes the same person, has the history, and can forget the old one", async (t) => {
	const [old, bob, host] = await seatAgainstWire(t);
	await play([old, bob], STARTER_WINS);
	const fresh = await arrive(t, host.url, "ann");
	await fresh.shows("#standing", /Have you played here before/);
	assert.doesNotMatch(await fresh.page.locator("main").innerText(), /Bob/);
	await claim(fresh);
	await old.shows("#offer", /Someone says that they are you, on another device/);
	assert.ok((await old.button("New round").isEnabled()) && !bob.state.offer, "it holds up nothing");
	await old.button("Accept").tap();
	await fresh.shows("#standing", /you won/);
	await old.shows("#standing", /Playing somewhere else/);
	assert.equal(await personOf(fresh), await personOf(old));
	await fresh.hasHistory(/^ann\s+1 – 0\s+Bob$/, [/^ann beat Bob: Round 1/i]);

	await old.button("Play here").tap();
	await old.shows("#standing", /you won/);
	await fresh.button("Play here").tap();
	await fresh.shows("#standing", /you won/);
	await fresh.choose("Forget my other devices");
	await fresh.button("Yes, forget them").tap();
	await fresh.shows("#news", /Your other devices are forgotten/);
	await old.button("Play here").tap();
	await old.shows(MAIN_BUTTON, /^I am /);
	await fresh.shows("#players", /You/);
});

test("a new phone is not put opposite a stranger who waits, is told of a no, and can still play them", async (t) => {
	const [mia, bob, host] = await seatAgainstWire(t, undefined, { names: ["Mia", "Bob"] });
	await play([mia, bob], "45");
	await mia.page.close();
	const stranger = await joinWire(t, host, "Hal");
	const fresh = await arrive(t, host.url, "Mia");
	await claim(fresh);
	assert.equal(stranger.state.status, "waiting");
	await bob.answer(false);
	await fresh.shows("#news", /declined|did not agree/);
	await fresh.button("Play Hal").tap();
	await play([stranger, fresh], "1");
});

test("a new phone can ask while the opponent is away, who answers on coming back", async (t) => {
	const [mia, away, host] = await seatAgainstWire(t, undefined, { names: ["Mia", "Bob"] });
	await play([mia, away], "45");
	await mia.page.close();
	away.leave();
	const fresh = await arrive(t, host.url, "Mia");
	await claim(fresh);
	const bob = await joinWire(t, host, "Bob");
	await bob.answer();
	await play([fresh, bob], "6", "45");
});

test("when the host's address changes under two phones, its owner lets one in, and that one the other", async (t) => {
	const host = await startHost(t);
	const [before, after] = [await startRelay(t, host), await startRelay(t, host)];
	const [ann, bob] = [await arrive(t, before.url, "Ann"), await arrive(t, before.url, "Bob")];
	await play([ann, bob], STARTER_WINS);
	before.cut();
	for (const [tab, name] of [
		[ann, "Ann"],
		[bob, "Bob"],
	]) {
		await tab.visit(after.url);
		await tab.enter(name);
		await claim(tab);
	}
	const [, number] = await eventually(
		() => guests(host).match(/(\d+) +Someone .* says they are Ann/) ?? assert.fail(guests(host)),
	);
	guests(host, "allow", number);
	await ann.shows("#offer", /Someone says that they are Bob, on another device/);
	await ann.button("Accept").tap();
	await bob.shows("#standing", /Ann won/);
	await bob.hasHistory(/^Bob\s+0 – 1\s+Ann$/, [/^Ann beat Bob/]);
});

test("a phone keeps its seat at one address, and at another it is a new device and asks", async (t) => {
	const host = await startHost(t);
	const relay = await startRelay(t, host, "127.0.0.2");
	const ann = await arrive(t, relay.url, "Ann");
	const bob = await joinWire(t, host, "Bob");
	await play([ann, bob], "45");
	await ann.page.reload();
	await play([ann, bob], "67", "45");
	relay.cut();
	relay.mend("127.0.0.3");
	await claim(ann);
	await bob.answer();
	await play([ann, bob], "1", "4567");
});

test("a guest whom the owner removes is told so, and does not come back unasked", async (t) => {
	const [ann, , host] = await seatAgainstWire(t);
	let sockets = 0;
	ann.page.on("websocket", () => sockets++);
	guests(host, "remove", "Ann");
	await ann.shows("#standing", /You were sent away/);
	await ann.page.evaluate(() => dispatchEvent(new Event("online")));
	await ann.button("Join again").tap();
	await ann.shows("#standing", /^(?!You were sent away|Connecting)./);
	assert.equal(sockets, 1);
});

test("two players called Sam each have their own win, and a new name keeps the totals together", async (t) => {
	const [sam, namesake] = await seatAgainstWire(t, undefined, { names: ["Sam", "SAM"] });
	await play([sam, namesake], STARTER_WINS);
	await sam.choose("Swap seats");
	await namesake.answer();
	await play([namesake, sam], STARTER_WINS);
	await sam.hasHistory(/^Sam\s+1 – 1\s+SAM$/, [/^SAM \(1\) beat Sam \(2\)/, /^Sam \(1\) beat SAM \(2\)/]);

	await namesake.ask("join", { ...namesake.identity, name: "Robert", table: "table-1" });
	await sam.button("New round").tap();
	await namesake.answer();
	await play([namesake, sam], STARTER_WINS);
	await sam.hasHistory(/^Sam\s+1 – 2\s+Robert$/, [/^Robert beat Sam/, /Round 2/, /Round 1/]);
});

test("another Bob is another opponent", async (t) => {
	const [ann, bob, host] = await seatAgainstWire(t);
	await play([ann, bob], STARTER_WINS);
	const another = await joinWire(t, host, "Bob", { secret: "the secret of another Bob", table: "den" });
	await ann.choose("Play someone else");
	await play([another, ann], STARTER_WINS);
	await ann.shows("#players", /^Bob\s+Player 1\s+1\s+Ann\s+You\s+0$/);
	await ann.choose("History");
	await eventually(async () => {
		const totals = await ann.page.locator("#opponents b").allInnerTexts();
		assert.deepEqual(totals.sort(), ["0 – 1", "1 – 0"]);
	});
});
