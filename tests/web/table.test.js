// Everything else that a guest can do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrive, DESKTOP, newDevice, openTab, play, seatAgainstWire, seatTwo } from "./support/browser.js";
import { startHost } from "./support/four.js";
import { eventually } from "./support/wait.js";
import { joinWire } from "./support/wire.js";

test("offers: back to my move, withdrawing, and swapping seats with the wins", async (t) => {
	const [ann, bob] = await seatTwo(t);
	await play([ann, bob], "1213");
	await ann.choose("Undo my move");
	await bob.shows("#offer", /Ann asks to undo the last two discs/);
	await bob.button("Accept").tap();
	await play([ann, bob], "12121", "12");
	await bob.button("New round").tap();
	await bob.button("Withdraw").tap();
	await bob.shows("#news", /You withdrew/);
	await ann.choose("Swap seats");
	await bob.button("Accept").tap();
	await bob.shows("#spoken", /Round 2 begins, with seats swapped\.\s+Your turn/);
	await bob.shows("#players", /^Bob\s+You\s+0\s+Ann\s+Player 2\s+1$/);
});

test("namesakes are told apart, and a full board is a draw", async (t) => {
	const host = await startHost(t, { flags: ["--max-rate", "0"] });
	const tabs = [await arrive(t, host.url, "Ann"), await arrive(t, host.url, "Ann")];
	await tabs[1].shows("#standing", /Ann \(1\)'s turn/);
	await tabs[0].shows("#players", /Ann \(1\)\s+You\s+0\s+Ann \(2\)/);
	await play(tabs, "547125662261271266215743771576315353334444");
	await tabs[0].shows("#standing", /A draw/);
	await tabs[0].shows("#totals", /1 draw · 42 moves/);
});

test("a third person watches, changes nothing, and is offered nobody's seat", async (t) => {
	const [ann, bob, host] = await seatTwo(t);
	await play([ann, bob], "4");
	const carol = await arrive(t, `${host.url}?table=table-1`, "Carol");
	await carol.shows("#notes", /This table is full\. You are watching/);
	await ann.shows("#place", /1 watching/);
	await carol.column(4).tap();
	await carol.shows("#news", /only the two players/i);
	await play([ann, bob], "5", "4");
	await carol.hasBoard("45");
	await carol.shows("#notes", /You are watching/);

	await bob.page.close();
	await ann.shows("#players", /Bob\s+Away/);
	await carol.shows("#players", /Away/);
	assert.equal(await carol.page.locator("#suggestions button").count(), 1);
	await ann.page.close();
	await carol.shows("#standing", /Nobody is playing here now/);
	await carol.hasBoard("");
});

test("a reaction is seen beside a hint, unless reactions are muted", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await play([ann, bob], "445566");
	await ann.button("Hint").tap();
	await ann.shows("#advice", /Hint: Column [37]/);
	await bob.ask("react", { reaction: "good_move" });
	await ann.shows(".player:last-child .reaction", /^Good move$/);
	await ann.shows("#spoken", /Bob said "good move"/);
	await ann.shows("#advice", /Hint: Column [37]/);

	await ann.choose("Settings");
	await ann.page.getByLabel("Show reactions").uncheck();
	await ann.close();
	await bob.ask("react", { reaction: "oops" });
	await ann.button("React").tap();
	await ann.button("Good game").tap();
	// Her own comes after his, so by then his has been dealt with.
	await ann.shows(".player:first-child .reaction", /^Good game$/);
	assert.doesNotMatch(await ann.page.locator("#players").innerText(), /Oops/);
});

test("a new name has a small form of its own, with its error at the field", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await ann.choose("Change name");
	await ann.shows("#rename", /^Change name\s+Close\s+New name\s+Save$/);
	const field = ann.page.getByLabel("New name");
	await ann.page.keyboard.insertText("A".repeat(33));
	await ann.page.keyboard.press("Enter");
	await ann.shows("#new-name-problem", /That name has 33 characters, and 32 is the most/);
	assert.ok(await field.evaluate((input) => input === document.activeElement && input.ariaInvalid === "true"));
	assert.equal(await ann.page.locator("input:visible").count(), 1);
	await ann.isAccessible();
	await ann.button("Close").tap();
	await ann.page.reload();
	await ann.shows("#news", /You are Ann,/);

	await ann.choose("Change name");
	await field.fill("Anna");
	await ann.button("Save").tap();
	await bob.sees((state) => state.players[0].name === "Anna");
	await ann.shows("#news", /You are now called Anna/);
	await ann.page.reload();
	await ann.shows("#news", /You are Anna, Player 1/);
});

test("each player sees where the other points, unless that one keeps it private", async (t) => {
	const [ann, bob] = await seatAgainstWire(t, DESKTOP);
	const pointed = () => bob.heard.filter(({ type }) => type === "pointing").map(({ column }) => column);
	await bob.ask("point", { column: 6 });
	await ann.shows("#board [data-pointer='2']", /^6$/);
	await ann.column(3).hover();
	await eventually(() => assert.equal(pointed().at(-1), 3));
	await ann.choose("Settings");
	await eventually(() => assert.equal(pointed().at(-1), null));
	await ann.page.getByLabel("Share my pointer").uncheck();
	await ann.close();
	const before = pointed().length;
	await ann.column(2).hover();
	await play([ann, bob], "1");
	assert.equal(await ann.page.locator("#board [data-pointer='2']").count(), 0);
	await play([ann, bob], "2", "1");
	assert.equal(pointed().length, before);
});

test("a chime and a buzz tell of one's turn, unless they are switched off", async (t) => {
	const host = await startHost(t);
	const device = await newDevice(t);
	await device.addInitScript(() => {
		window.alerts = [];
		navigator.vibrate = () => window.alerts.push("buzz");
		const { start } = OscillatorNode.prototype;
		OscillatorNode.prototype.start = function (when) {
			window.alerts.push("note");
			start.call(this, when);
		};
	});
	const bob = await joinWire(t, host, "Bob");
	const ann = await openTab(device, host.url);
	await ann.enter("Ann");
	const alerts = () => ann.page.evaluate(() => window.alerts.splice(0));
	await ann.page.evaluate(async () => (await import("/view/alerts.js")).wakeAudio());
	await play([bob, ann], "4");
	assert.deepEqual(await alerts(), ["buzz", "note", "note"]);
	await play([bob, ann], "4", "4");
	assert.deepEqual(await alerts(), []);

	await ann.choose("Settings");
	await ann.page.getByLabel("Sound and vibration").uncheck();
	await play([bob, ann], "4", "44");
	assert.deepEqual(await alerts(), []);
});

test("Decline leaves an open review open", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await play([ann, bob], "1212121");
	await ann.button("Review").tap();
	await bob.ask("new_round");
	await ann.button("Decline").tap();
	await ann.shows("#echo", /You declined/);
	assert.ok(await ann.page.locator("#study").isVisible());
});
