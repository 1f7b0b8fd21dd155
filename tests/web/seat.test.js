// Getting a seat, and keeping it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrive, newDevice, openTab, play, STOPPABLE } from "./support/browser.js";
import { startHost } from "./support/four.js";
import { startRelay } from "./support/relay.js";
import { eventually } from "./support/wait.js";

async function behindRelay(t, options) {
	const host = await startHost(t);
	const relay = await startRelay(t, host);
	return { host, relay, ann: await arrive(t, relay.url, "Ann", options), bob: await arrive(t, host.url, "Bob") };
}

test("a link that goes silent is given up after 10 s, and a drop whose answer was lost is there once", async (t) => {
	const { relay, ann, bob } = await behindRelay(t);
	await ann.shows("#standing", /Your turn/);
	relay.loseAnswers();
	const since = Date.now();
	const noticed = ann.page.waitForEvent("websocket").then(() => Date.now() - since);
	await ann.column(4).tap();
	await bob.hasBoard("4");
	assert.ok((await noticed) < 12_000, "10 s of silence, and the pause before a new attempt");
	await ann.hasBoard("4");
	await ann.shows("#news", /^Connected again\. You dropped in column 4\.$/);
	await play([ann, bob], "5", "4");
	assert.deepEqual(ann.sent, ["join", "drop", "join"]);
});

test("a disc is shown on its way within a second, and it is said if it did not arrive", async (t) => {
	const { relay, ann, bob } = await behindRelay(t, STOPPABLE);
	await ann.shows("#standing", /Your turn/);
	relay.loseRequests();
	await ann.stopTime();
	await ann.drop(4);
	await ann.page.clock.runFor(1000);
	await ann.shows("#notes", /Your disc for column 4 is on its way/);
	await ann.shows("#board .aimed", /^4$/);
	await ann.page.clock.resume();
	relay.cut();
	relay.mend();
	await ann.shows("#news", /Your disc for column 4 did not arrive/);
	await ann.shows("#notes", /^$/);
	await play([ann, bob], "5");
});

test("a laptop that wakes with no event gives up a dead link within two seconds", async (t) => {
	const { relay, ann } = await behindRelay(t, STOPPABLE);
	await ann.shows("#standing", /Your turn/);
	relay.loseAnswers();
	await ann.stopTime();
	await ann.page.clock.setSystemTime(Date.now() + 3_600_000);
	await ann.page.clock.runFor(2001);
	await ann.shows("#spoken", /The host does not answer|Connected again/);
});

test("a phone that slept returns to its seat and hears what it missed", async (t) => {
	const { relay, ann, bob } = await behindRelay(t);
	await play([ann, bob], "4");
	const devtools = await ann.page.context().newCDPSession(ann.page);
	await devtools.send("Page.setWebLifecycleState", { state: "frozen" });
	relay.cut();
	await bob.shows("#news", /Ann is away/);
	await bob.column(3).tap();
	await bob.hasBoard("43");
	relay.mend();
	await devtools.send("Page.setWebLifecycleState", { state: "active" });
	await ann.shows("#spoken", /Connected again\. Bob dropped in column 3\.\s+Your turn/);
	await play([ann, bob], "2", "43");
});

test("a second tab takes the seat, and the first leaves it until asked", async (t) => {
	const host = await startHost(t);
	const first = await arrive(t, host.url, "Ann");
	let attempts = 0;
	first.page.on("websocket", () => attempts++);
	const second = await openTab(first.page.context(), host.url);
	await second.shows("#news", /You are Ann, Player 1/);
	await first.shows("#standing", /Playing somewhere else/);
	await first.page.evaluate(() => dispatchEvent(new Event("online")));
	await host.stop();
	await second.shows("#standing", /Reconnecting/);
	await host.startAgain();
	await second.shows("#standing", /Waiting/);
	assert.equal(attempts, 0);

	await first.button("Play here").tap();
	await first.shows("#news", /You are Ann, Player 1/);
	await second.button("Join as another player").tap();
	await second.page.getByLabel("Or someone new").fill("Bob");
	await second.button("Join").tap();
	await second.shows("#news", /You are Bob, Player 2/);
	await second.page.reload();
	await first.page.reload();
	await play([first, second], "44");
});

test("a tab that was cut off does not take the seat back from a newer one", async (t) => {
	const host = await startHost(t);
	const first = await openTab(await newDevice(t), "about:blank");
	let socket;
	let isCutOff = false;
	await first.page.routeWebSocket(/ws$/, (route) => (isCutOff ? route.close() : (socket = route).connectToServer()));
	await first.visit(host.url);
	await first.enter("Ann");
	isCutOff = true;
	await socket.close();
	await first.shows("#standing", /Reconnecting/);
	const second = await openTab(first.page.context(), host.url);
	await second.shows("#standing", /Waiting/);
	isCutOff = false;
	await first.shows("#standing", /Playing somewhere else/);
	await second.shows("#standing", /Waiting/);
});

test("with storage blocked there is a notice, and play survives a reload", async (t) => {
	const host = await startHost(t);
	const device = await newDevice(t);
	await device.addInitScript(() => {
		const get = () => {
			throw new DOMException("Access is denied.", "SecurityError");
		};
		for (const storage of ["localStorage", "sessionStorage"]) Object.defineProperty(window, storage, { get });
	});
	const ann = await openTab(device, host.url);
	await ann.enter("Ann");
	const bob = await arrive(t, host.url, "Bob");
	await play([ann, bob], "12");
	await ann.page.reload();
	await play([ann, bob], "12121", "12");
	await ann.shows("#notes", /blocks storage/);
	await bob.shows("#notes", /^$/);
	await ann.choose("History");
	await ann.shows("#rounds", /Ann beat Bob/);
});

test("another host at the address is announced, and gets its own secret, saved before it is sent", async (t) => {
	const host = await startHost(t);
	const device = await newDevice(t);
	await device.addInitScript(() => {
		const { send } = WebSocket.prototype;
		window.joins = [];
		WebSocket.prototype.send = function (text) {
			const { type, secret } = JSON.parse(text);
			if (type === "join") window.joins.push({ secret, isSaved: Object.values(localStorage).includes(secret) });
			send.call(this, text);
		};
	});
	const ann = await openTab(device, host.url);
	await ann.enter("Ann");
	const joins = (count) =>
		eventually(async () => {
			const seen = await ann.page.evaluate(() => window.joins);
			assert.equal(seen.length, count);
			return seen;
		});
	await host.stop();
	const other = await host.startAnother();
	await ann.shows("#notes", /A different host now has this address/);
	await joins(1);
	await ann.button("Join this host").tap();
	await ann.shows("#standing", /Waiting for an opponent/);
	await other.stop();
	await host.startAgain();
	await ann.button("Join this host").tap();
	const [first, second, third] = await joins(3);
	assert.notEqual(first.secret, second.secret);
	assert.equal(first.secret, third.secret);
	assert.ok(first.isSaved && second.isSaved);
});

test("a host that tires of waiting for the name is rejoined unnoticed", async (t) => {
	const host = await startHost(t);
	const ann = await openTab(await newDevice(t), "about:blank");
	const sockets = [];
	await ann.page.routeWebSocket(/ws$/, (route) => sockets.push(route) && route.connectToServer());
	await ann.visit(host.url);
	await ann.page.getByLabel("Your name").pressSequentially("A");
	await ann.page.evaluate(async () => {
		(await import("/link.js")).listener.onBreak = () => (window.wasLost = true);
	});
	await eventually(() => sockets[0].close({ code: 4001 }));
	await eventually(() => assert.equal(sockets.length, 2));
	await ann.enter("nn");
	await ann.shows("#news", /You are Ann/);
	assert.equal(await ann.page.evaluate(() => window.wasLost), undefined);
});

test("a private host asks for its code, and a bad name or code can be corrected", async (t) => {
	const host = await startHost(t, { flags: ["--private"] });
	const ann = await openTab(await newDevice(t), host.url.origin);
	const submit = async (name, code) => {
		await ann.page.getByLabel("Your name").fill(name);
		await ann.page.getByLabel("Code, from").fill(code);
		await ann.button("Play").tap();
	};
	await submit("   ", "1");
	await ann.shows("#name-problem", /^Type a name/);
	await submit("A".repeat(33), "1");
	await ann.shows("#name-problem", /^That name has 33 characters, and 32 is the most\.$/);
	await submit("Ann", "1");
	await ann.shows("#code-problem", /not the code/);
	await ann.shows("#name-problem", /^$/);
	await ann.isAccessible();
	await submit("Ann", host.url.searchParams.get("code"));
	await ann.shows("#news", /You are Ann, Player 1/);
	await ann.visit(host.url.origin);
	await ann.shows("#news", /You are Ann, Player 1/);
});

test("during an outage the page probes over HTTP, and opens one socket when the host is back", async (t) => {
	const host = await startHost(t);
	const ann = await arrive(t, host.url, "Ann");
	let sockets = 0;
	ann.page.on("websocket", () => sockets++);
	await host.stop();
	for (let probe = 0; probe < 2; probe++) await ann.page.waitForEvent("requestfailed");
	assert.equal(sockets, 0);
	await host.startAgain();
	await ann.shows("#news", /Connected again/);
	assert.equal(sockets, 1);
});

test("where the page loads but no socket opens, it says so and what to try, and keeps trying", async (t) => {
	const host = await startHost(t);
	const ann = await openTab(await newDevice(t), "about:blank");
	let isBlocked = true;
	await ann.page.routeWebSocket(/ws$/, (route) => (isBlocked ? route.close() : route.connectToServer()));
	await ann.visit(host.url);
	await ann.shows("#welcome", /The page loads, but this browser opens no connection.*another browser/);
	await ann.page.getByLabel("Your name").fill("Ann");
	await ann.button("Play").tap();
	isBlocked = false;
	await ann.shows("#news", /You are Ann, Player 1/);
});

test("where no socket opens to an address, the page offers the host's name, and keeps the table", async (t) => {
	const host = await startHost(t);
	const ann = await openTab(await newDevice(t), "about:blank");
	await ann.page.routeWebSocket(/127\.0\.0\.1/, (route) => route.close());
	// A host on loopback announces no name.
	await ann.page.route("**/local-name", (route) => route.fulfill({ body: "four.local" }));
	await ann.page.goto(`${host.url}?table=den`);
	await ann.shows("#welcome", /connect only to the host's name/);
	await ann.page.locator("#welcome").getByRole("button", { name: "Open four.local" }).tap();
	await ann.page.waitForURL(`http://four.local:${host.url.port}/?table=den`);
	await ann.enter("Ann");
	await ann.shows("#place", /^den/);
});
