// Layout and accessibility.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
	ANIMATED,
	arrive,
	DESKTOP,
	newDevice,
	openTab,
	PHONE,
	PHONE_SIDEWAYS,
	play,
	seatAgainstWire,
	seatTwo,
} from "./support/browser.js";
import { startHost } from "./support/four.js";
import { eventually } from "./support/wait.js";
import { joinWire } from "./support/wire.js";

const style = (locator, property, pseudo) =>
	locator.evaluate((element, [name, part]) => getComputedStyle(element, part)[name], [property, pseudo]);

test("the whole board fits, with columns of 44 px, and keeps still under the longest names", async (t) => {
	const host = await startHost(t);
	const ann = await arrive(t, `${host.url}?table=${"T".repeat(32)}`, "W".repeat(32));
	const sizes = [PHONE.viewport, PHONE_SIDEWAYS.viewport, DESKTOP.viewport];
	sizes.push(...[740, 568, 533].map((width) => ({ width, height: width > 700 ? 290 : 320 })));
	async function measure() {
		const boards = [];
		for (const size of sizes) {
			await ann.page.setViewportSize(size);
			await ann.page.evaluate(() => scrollTo(0, 0));
			assert.equal(await ann.page.evaluate(() => document.documentElement.scrollWidth), size.width);
			for (let number = 1; number <= 7; number++) {
				const { x, y, width, height } = await ann.column(number).boundingBox();
				assert.ok(
					width >= 44 && x >= 0 && x + width <= size.width && y + height <= size.height,
					`${number} at ${size.width}`,
				);
			}
			const [board, cards] = await Promise.all(["#board", "#players"].map((id) => ann.page.locator(id).boundingBox()));
			const last = await ann.column(7).boundingBox();
			assert.ok(last.x + last.width <= cards.x || board.y >= cards.y + cards.height, `overlap at ${size.width}`);
			boards.push(board);
		}
		return boards;
	}
	const alone = await measure();
	const bob = await arrive(t, host.url, "李".repeat(32));
	await play([ann, bob], "4");
	await bob.button("Undo").tap();
	await ann.button("Accept").waitFor();
	assert.deepEqual(await measure(), alone);
});

for (const [colorScheme, options] of [
	["light", PHONE],
	["dark", DESKTOP],
]) {
	test(`axe finds no violation on any screen in the ${colorScheme} theme`, async (t) => {
		const host = await startHost(t);
		const ann = await openTab(await newDevice(t, { ...options, colorScheme }), host.url);
		const [red] = (await style(ann.page.locator("body"), "backgroundColor")).match(/\d+/);
		assert.equal(red > 128, colorScheme === "light");
		await ann.isAccessible();
		await ann.enter("Ann");
		await ann.isAccessible();
		const bob = await joinWire(t, host, "Bob");
		await play([ann, bob], "445566");
		await ann.button("Hint").click();
		await ann.shows("#advice", /Hint/);
		await bob.ask("undo");
		await ann.canPress(ann.button("Accept"));
		await ann.isAccessible();
		await ann.choose("Resign");
		await ann.isAccessible();
		await ann.button("Keep playing").click();
		await play([ann, bob], "7", "445566");
		await ann.isAccessible();
		for (const item of ["Tables", "Invite someone", "Match or clock", "Settings", "How to play", "History"]) {
			await ann.choose(item);
			if (item === "Tables") await ann.shows("#listing", /Bob/);
			await ann.isAccessible();
			if (item !== "History") await ann.button("Close").click();
		}
		await ann.page.locator("#rounds button").click();
		await ann.shows("#moments", /Key move/);
		await ann.isAccessible();
		await ann.close();
		await ann.close();
		await ann.button("Menu").click();
		await ann.isAccessible();
		await ann.button("Close").click();
		await host.stop();
		await ann.shows("#standing", /Reconnecting/);
		await ann.isAccessible();
	});
}

test("discs fall unless motion is reduced, and focus, the last move and the line are marked", async (t) => {
	const [ann, bob] = await seatTwo(t, DESKTOP);
	await ann.page.emulateMedia(ANIMATED);
	await play([ann, bob], "12");
	const lastDisc = (tab) => tab.column(2).locator(".last .disc");
	assert.equal(await style(lastDisc(ann), "animationName"), "fall");
	assert.equal(await style(lastDisc(bob), "animationName"), "none");
	assert.equal(await style(lastDisc(ann), "content", "::after"), '""');
	assert.equal(await style(ann.column(1).locator(".disc"), "content", "::after"), "none");
	assert.equal(await style(ann.column(1).locator(".label"), "outlineStyle"), "solid");
	assert.equal(await style(ann.column(2).locator(".label"), "outlineStyle"), "none");

	await play([ann, bob], "12121", "12");
	const winner = ann.page.locator(".winning").last();
	assert.match(await style(winner.locator(".disc"), "clipPath", "::after"), /^polygon/);
	assert.match(await style(winner, "backgroundImage", "::after"), /rgb\(255, 255, 255\)/);
	assert.equal(await ann.column(2).getAttribute("aria-description"), "From the bottom: Bob, Bob, Bob");
});

/** Runs in the page. Lists whatever is wider than the screen, or has text that its box cuts off without an ellipsis. */
function findOverflows() {
	const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.querySelector("main");
	const isTooWide = (element) => {
		const { left, right } = element.getBoundingClientRect();
		const spills = element.matches("button, dialog") && element.scrollWidth > element.clientWidth + 1;
		return left < -1 || right > document.documentElement.clientWidth + 1 || spills;
	};
	const isCutOnPurpose = (element) => getComputedStyle(element.parentElement).textOverflow === "ellipsis";
	const shown = [root, ...root.querySelectorAll("*")].filter((element) => element.checkVisibility());
	return shown
		.filter((element) => !element.closest("#spoken, .shield") && !isCutOnPurpose(element) && isTooWide(element))
		.map((element) => element.outerHTML.slice(0, 120));
}

async function fitsOnEveryScreen(ann, bob, host, t) {
	const fits = async (screen) => assert.deepEqual(await ann.page.evaluate(findOverflows), [], screen);
	await joinWire(t, host, "M".repeat(32), { table: "W".repeat(32) });
	await play([ann, bob], "121212");
	await bob.ask("match", { best_of: 5, clock: { seconds: 600, increment: 5 } });
	await ann.button("Accept").waitFor();
	await fits("an offer");
	await play([ann, bob], "1", "121212");
	await fits("a win");
	const screens = {
		Tables: /MMM/,
		History: /beat/,
		"Match or clock": /Propose/,
		Settings: /Sound/,
		"How to play": /Keys/,
	};
	for (const [item, text] of Object.entries(screens)) {
		await ann.choose(item);
		await ann.shows("dialog[open]", text);
		await fits(item);
		await ann.close();
	}
	await ann.page.keyboard.press("v");
	await ann.shows("#moments", /Key move/);
	await fits("the review");
	await ann.close();
}

test("names of 32 W's make no screen wider than the phone", async (t) => {
	const small = { ...PHONE, viewport: { width: 320, height: 454 } };
	const table = await seatAgainstWire(t, small, { names: ["W".repeat(32), `${"W".repeat(31)}V`] });
	await fitsOnEveryScreen(...table, t);
});

test("with text at 200% the names stay readable, the column numbers grow, and nothing runs off the screen", async (t) => {
	const options = { ...PHONE, viewport: { width: 390, height: 720 } };
	const [ann, bob, host] = await seatAgainstWire(t, options, { names: ["Annabel", "Roberto"] });
	const numberSize = async () => parseFloat(await style(ann.column(1).locator(".label"), "fontSize"));
	const normal = await numberSize();
	await ann.page.evaluate(() => (document.documentElement.style.fontSize = "200%"));
	assert.ok((await numberSize()) >= normal * 1.8);
	const isWhole = (names) => names.map((name) => name.scrollWidth <= name.clientWidth);
	assert.deepEqual(await ann.page.locator(".player bdi").evaluateAll(isWhole), [true, true]);
	await fitsOnEveryScreen(ann, bob, host, t);

	await ann.choose("History");
	assert.deepEqual(await ann.page.locator("#opponents bdi").evaluateAll(isWhole), [true, true]);
	await ann.close();
	await bob.ask("new_round");
	await ann.button("Accept").tap();
	await play([ann, bob], "4");
	await ann.page.evaluate(() => scrollTo(0, 0));
	await bob.ask("undo");
	await ann.button("Accept").waitFor();
	const [disc, offer] = await Promise.all([".doomed", "#offer"].map((each) => ann.page.locator(each).boundingBox()));
	assert.ok(disc.y >= 0 && disc.y + disc.height <= offer.y + 1, "the offer covers its disc");
});

test("an offer is in sight on the smallest screen, sideways, and over the review", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, { ...PHONE, viewport: { width: 320, height: 454 } });
	const isInSight = () =>
		ann.page.locator("#offer :is(.title, button)").evaluateAll((parts) =>
			parts.map((part) => {
				const { left, right, top, bottom } = part.getBoundingClientRect();
				return [top + 2, bottom - 2].every((y) => part.contains(document.elementFromPoint((left + right) / 2, y)));
			}),
		);
	await play([ann, bob], "1212121");
	await bob.ask("undo");
	await eventually(async () => assert.deepEqual(await isInSight(), [true, true, true]));
	await ann.page.setViewportSize({ width: 640, height: 290 });
	await eventually(async () => assert.deepEqual(await isInSight(), [true, true, true]));
	await ann.page.setViewportSize(PHONE.viewport);
	await ann.button("Accept").tap();
	await play([ann, bob], "1", "121212");

	await ann.button("Review").tap();
	await bob.ask("new_round");
	await eventually(async () => assert.deepEqual(await isInSight(), [true, true, true]));
	await ann.button("Accept").tap();
	await ann.hasBoard("");
	assert.equal(await ann.page.locator("dialog[open]").count(), 0);
});

test("a claim leaves the whole board in sight on a low phone", async (t) => {
	const [ann, bob, host] = await seatAgainstWire(t, { ...PHONE, viewport: { width: 320, height: 454 } });
	await play([ann, bob], "45");
	const device = await joinWire(t, host, "Ann", { player: "0123456789abcdef" });
	await device.ask("claim");
	await ann.button("Accept").waitFor();
	const [board, offer] = await Promise.all(["#board", "#offer"].map((each) => ann.page.locator(each).boundingBox()));
	assert.ok(board.y >= 0 && board.y + board.height <= offer.y + 1, JSON.stringify({ board, offer }));
	await device.answer(false);
	await eventually(async () => assert.equal(await ann.page.evaluate(() => scrollY), 0));
});

test("right-to-left names keep their places in a sentence, and a long one keeps its start", async (t) => {
	const long = `שרה ${"ש".repeat(28)}`;
	const [david, sarah] = await seatAgainstWire(t, PHONE, { names: ["דוד", long] });
	await play([david, sarah], "1212121");
	const showsItsStart = (name) => {
		const start = new Range();
		start.setStart(name.firstChild, 0);
		start.setEnd(name.firstChild, 1);
		const [letter, box] = [start.getBoundingClientRect(), name.closest("p").getBoundingClientRect()];
		return name.scrollWidth > name.clientWidth && letter.left >= box.left && letter.right <= box.right + 1;
	};
	assert.ok(await david.page.locator(".player bdi").last().evaluate(showsItsStart));

	await david.choose("History");
	for (const sentence of ["#rounds .title", "#opponents li"]) {
		const names = david.page.locator(`${sentence} bdi`);
		assert.deepEqual(await names.allInnerTexts(), ["דוד", long]);
		const [winner, loser] = await names.evaluateAll((both) => both.map((name) => name.getClientRects()[0].toJSON()));
		assert.ok(winner.right <= loser.left || winner.bottom <= loser.top + 1, sentence);
	}
	await david.page.locator("#rounds button").tap();
	await david.shows("#moments", /Key move/);
	await david.button("Show the answer").tap();
	assert.deepEqual([...new Set(await david.page.locator("#caption-text bdi").allInnerTexts())].sort(), ["דוד", long]);
});

test("on a small phone a newcomer at a full table sees the main button without scrolling", async (t) => {
	const host = await startHost(t);
	const pair = [await joinWire(t, host, "Hal"), await joinWire(t, host, "Ida")];
	await play(pair, "1212121");
	const ann = await arrive(t, `${host.url}?table=table-1`, "Ann", { ...PHONE, viewport: { width: 375, height: 553 } });
	const isOnTop = (button) => {
		const { left, right, bottom } = button.getBoundingClientRect();
		return button.contains(document.elementFromPoint((left + right) / 2, bottom - 2));
	};
	await eventually(async () => assert.ok(await ann.page.locator("#suggestions .primary").evaluate(isOnTop)));
});
