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
	seatTwo,
} from "./support/browser.js";
import { startHost } from "./support/four.js";

const style = (locator, property, pseudo) =>
	locator.evaluate((element, [name, part]) => getComputedStyle(element, part)[name], [property, pseudo]);

test("the whole board fits, with columns of 44 px, and keeps still under the longest names", async (t) => {
	const host = await startHost(t);
	const ann = await arrive(t, `${host.url}?table=${"T".repeat(32)}`, "W".repeat(32));
	const sizes = [PHONE.viewport, PHONE_SIDEWAYS.viewport, { width: 740, height: 290 }, DESKTOP.viewport];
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
			boards.push(await ann.page.locator("#board").boundingBox());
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
		const bob = await arrive(t, host.url, "Bob");
		await play([ann, bob], "445566");
		await ann.button("Hint").click();
		await ann.shows("#news", /Hint/);
		await bob.button("Undo").click();
		await ann.button("Accept").click({ trial: true });
		await ann.isAccessible();
		await ann.choose("Resign");
		await ann.isAccessible();
		await ann.button("Keep playing").click();
		await play([ann, bob], "7", "445566");
		await ann.isAccessible();
		for (const item of ["Tables", "Invite", "How to play", "History"]) {
			await ann.choose(item);
			if (item === "Tables") await ann.shows("#listing", /Bob/);
			await ann.isAccessible();
			if (item !== "History") await ann.button("Close").click();
		}
		await ann.button("Replay").click();
		await ann.isAccessible();
		await ann.button("Close").click();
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
