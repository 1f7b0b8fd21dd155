// Headless Chromium, which reaches every host as four.local: a LAN-like name, and so an insecure context.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { startHost } from "./four.js";
import { joinWire } from "./wire.js";
import { eventually, PATIENCE_MS } from "./wait.js";

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const PHONE_SIDEWAYS = { ...PHONE, viewport: { width: 640, height: 360 } };
export const ANIMATED = { reducedMotion: "no-preference" };
/** A device whose time a test can stop and step. */
export const STOPPABLE = { ...PHONE, hasFakeClock: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const MAIN_BUTTON = "#suggestions .primary";

// The headless shell draws no browser around the page, which saves a third of the tests' time.
const folders = process.env.PATH.split(delimiter);
const onPath = ["chromium-headless-shell", "chromium"].flatMap((name) => folders.map((folder) => join(folder, name)));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert.ok(executablePath, "Put chromium on PATH, or set CHROMIUM.");
const browser = await chromium.launch({
	executablePath,
	args: [
		"--host-resolver-rules=MAP four.local 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--no-proxy-server",
		"--disable-gpu",
		"--disable-quic",
		"--no-first-run",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
	],
});
/** Script errors, and whatever the security policy had to block. Any of them fails the file's run. */
const faults = [];
after(async () => {
	await browser.close();
	assert.deepEqual(faults, []);
});

/** A browser profile, with storage of its own. */
export async function newDevice(t, { hasFakeClock, ...options } = PHONE) {
	// Animation is costly without a GPU, so only the tests that ask for it have it.
	const device = await browser.newContext({ reducedMotion: "reduce", ...options });
	device.setDefaultTimeout(PATIENCE_MS);
	device.on("weberror", (error) => faults.push(error.error().stack));
	device.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
	t.after(() => device.close());
	if (hasFakeClock) await device.clock.install();
	return device;
}

export async function openTab(device, url) {
	const tab = new Tab(await device.newPage());
	await tab.visit(url);
	return tab;
}

/** Opens the page on a device of its own and gives a name. */
export async function arrive(t, url, name, options) {
	const tab = await openTab(await newDevice(t, options), url);
	await tab.enter(name);
	return tab;
}

/** Ann and Bob at a new host, which comes third. */
export async function seatTwo(t, options) {
	const host = await startHost(t);
	const [ann, bob] = [await arrive(t, host.url, "Ann", options), await arrive(t, host.url, "Bob", options)];
	await ann.shows("#standing", /Your turn/);
	return [ann, bob, host];
}

/** Ann on the page and Bob on the wire, which costs less than a second page. */
export async function seatAgainstWire(t, options, { flags = ["--max-rate", "0"], names = ["Ann", "Bob"] } = {}) {
	const host = await startHost(t, { flags });
	const ann = await arrive(t, host.url, names[0], options);
	const bob = await joinWire(t, host, names[1]);
	await ann.shows("#standing", /Your turn/);
	return [ann, bob, host];
}

class Tab {
	/** The type of each request that the page has sent, apart from those that it sends by itself. */
	sent = [];
	pulses = 0;

	constructor(page) {
		this.page = page;
		page.on("websocket", (socket) =>
			socket.on("framesent", ({ payload }) => {
				const { type } = JSON.parse(payload);
				if (type === "pulse") this.pulses++;
				if (!["ping", "pulse", "point", "history"].includes(type)) this.sent.push(type);
			}),
		);
	}

	visit(url) {
		return this.page.goto(`${url}`.replace("127.0.0.1", "four.local"));
	}

	/** Types without choosing a field: the name must already have the focus. */
	async enter(name) {
		await this.page.getByLabel("Your name").waitFor();
		await this.page.keyboard.insertText(name);
		await this.page.keyboard.press("Enter");
		await this.page.locator("#welcome").waitFor({ state: "hidden" });
	}

	button(name) {
		return this.page.getByRole("button", { name, exact: true });
	}

	column(number) {
		return this.button(`Column ${number}`);
	}

	async choose(item) {
		await this.button("Menu").click();
		await this.page.locator("#menu").getByRole("button", { name: item, exact: true }).click();
	}

	/** Closes the dialog that is on top. */
	async close() {
		const open = this.page.locator("dialog[open]");
		const count = await open.count();
		await this.page.keyboard.press("Escape");
		await eventually(async () => assert.equal(await open.count(), count - 1));
	}

	async drop(column) {
		await this.shows("#standing", /Your turn/);
		await this.page.keyboard.press(`${column}`);
	}

	/** Waits until a control takes a press, and nothing on the page is shielded. */
	canPress(locator) {
		return eventually(async () => {
			assert.ok(await locator.isEnabled());
			assert.equal(await this.page.locator(".shield").count(), 0);
		});
	}

	/** Two quick taps on the middle of a control, whatever is there by the second. */
	async doubleTap(locator) {
		await this.canPress(locator);
		const { x, y, width, height } = await locator.boundingBox();
		await this.stopTime();
		for (let tap = 0; tap < 2; tap++) await this.page.touchscreen.tap(x + width / 2, y + height / 2);
		await this.page.clock.resume();
	}

	/** So that a slow machine cannot outwait what lasts only a moment. */
	async stopTime() {
		// A slow machine can pass that moment before the page hears of it.
		await eventually(async () => this.page.clock.pauseAt((await this.page.evaluate(() => Date.now())) + 200));
	}

	shows(selector, pattern) {
		return eventually(async () => assert.match(await this.page.locator(selector).innerText(), pattern));
	}

	/** Waits for exactly the discs of `moves`, each on its side. */
	hasBoard(moves, board = "#board") {
		const expected = Array(7).fill("");
		[...moves].forEach((column, move) => (expected[column - 1] += (move % 2) + 1));
		const stacks = (columns) =>
			columns.map((column) =>
				[...column.querySelectorAll(".disc")]
					.reverse()
					.map((disc) => (disc.matches(".p1") ? 1 : 2))
					.join(""),
			);
		return eventually(async () =>
			assert.deepEqual(await this.page.locator(`${board} .column`).evaluateAll(stacks), expected),
		);
	}

	/** Opens History, waits for those totals and for rounds that match one by one, and closes it. */
	async hasHistory(totals, rounds) {
		await this.choose("History");
		await this.shows("#opponents", totals);
		await eventually(async () => {
			const rows = await this.page.locator("#rounds li").allInnerTexts();
			assert.equal(rows.length, rounds.length, `${rows}`);
			rows.forEach((row, index) => assert.match(row.split(/\n+/).join(": "), rounds[index]));
		});
		await this.close();
	}

	async isAccessible() {
		await this.page.evaluate(`void (window.axe || (() => {${axe.source}})())`);
		const { violations, passes } = await this.page.evaluate(() => window.axe.run());
		assert.deepEqual(
			violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html)}`),
			[],
		);
		assert.ok(passes.length > 10, "axe checked the page");
	}
}

/** Leaves no room in local storage until the item `filler` is removed. */
export const fillStorage = (tab) =>
	tab.page.evaluate(() => {
		let filler = "";
		for (let size = 2 ** 23; size >= 1; size /= 2) {
			try {
				localStorage.setItem("filler", filler + "x".repeat(size));
				filler = localStorage.filler;
			} catch {
				// That much does not fit.
			}
		}
	});

/** Plays `moves` between two tabs or wire players, on a board that holds `played`. */
export async function play(tabs, moves, played = "") {
	for (const column of moves) {
		const mover = tabs[played.length % 2];
		await mover.hasBoard(played);
		await mover.drop(column);
		played += column;
	}
	for (const tab of tabs) await tab.hasBoard(played);
}
