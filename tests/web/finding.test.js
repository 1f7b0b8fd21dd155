// Finding one's game.
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrive, MAIN_BUTTON, openTab, play, seatAgainstWire } from "./support/browser.js";
import { copyOf, startHost } from "./support/four.js";
import { startRelay } from "./support/relay.js";
import { joinWire } from "./support/wire.js";

test("a newcomer at a full table gets a game by the main button, and is led back to it from the same link", async (t) => {
	const host = await startHost(t);
	const link = `${host.url}?table=den`;
	for (const name of ["Hal", "Ida"]) await joinWire(t, host, name, { table: "den" });
	const ann = await arrive(t, link, "Ann");
	await ann.shows("#notes", /This table is full\. You are watching\./);
	await ann.shows(MAIN_BUTTON, /^Wait for someone new$/);
	await ann.page.locator(MAIN_BUTTON).tap();
	await ann.shows("#standing", /Waiting for an opponent/);
	const bob = await arrive(t, link, "Bob");
	await bob.shows(MAIN_BUTTON, /^Play Ann$/);
	await bob.page.locator(MAIN_BUTTON).tap();
	await play([ann, bob], "45");

	await ann.page.close();
	const again = await openTab(ann.page.context(), link);
	await again.shows("#suggestions", /^Bob is waiting for you\.\s+Go on with Bob/);
	await again.page.locator(MAIN_BUTTON).tap();
	await play([again, bob], "6", "45");
});

test("the main button leads two who have a game back to it, and to no second one", async (t) => {
	const [dee, cy, host] = await seatAgainstWire(t, undefined, { names: ["Dee", "Cy"] });
	await play([dee, cy], "1212121");
	await cy.ask("go", { fresh: true });
	await dee.shows(MAIN_BUTTON, /Cy/);
	await dee.page.locator(MAIN_BUTTON).tap();
	await cy.sees(({ players }) => players.every((seat) => seat?.online));
	await dee.shows("#players", /^Dee\s+You\s+1\s+Cy\s+Player 2\s+0$/);
	assert.equal((await joinWire(t, host, "Eve")).state.status, "waiting");
});

test("a seat is held for the friend while Ada is away to send the invitation, which goes once it has been followed", async (t) => {
	const host = await startHost(t);
	const relay = await startRelay(t, host);
	const ada = await arrive(t, relay.url, "Ada");
	await ada.button("Invite someone").tap();
	const table = new URL(await ada.page.getByLabel("In a browser").inputValue()).searchParams.get("table");
	const eye = await joinWire(t, host, "Eye", { table, watch: true });
	relay.cut();
	await eye.sees(({ watching }) => watching === "nobody_plays");
	const stranger = await joinWire(t, host, "Hal");
	relay.mend();
	await ada.shows("#suggestions", /Hal is waiting/);
	const friend = await joinWire(t, host, "Fay", { table });
	await ada.page.locator("#invitation").waitFor({ state: "hidden" });
	await play([ada, friend], "45");
	assert.equal(stranger.state.status, "waiting");
});

test("someone who waits for anyone meets the one who came while their phone slept", async (t) => {
	const host = await startHost(t);
	const relay = await startRelay(t, host);
	const ada = await arrive(t, relay.url, "Ada");
	const eye = await joinWire(t, host, "Eye", { table: "table-1", watch: true });
	relay.cut();
	await eye.sees(({ watching }) => watching === "nobody_plays");
	const hal = await joinWire(t, host, "Hal");
	relay.mend();
	await play([hal, ada], "45");
});

test("other people's game at a twin's table is not told as the player's own going back", async (t) => {
	const first = await startHost(t);
	await first.stop("SIGTERM");
	const [twin, host] = [await startHost(t, { data: copyOf(first.data) }), await first.startAgain()];
	const others = [await joinWire(t, twin, "Hal"), await joinWire(t, twin, "Ida")];
	await play(others, "123456");
	const relay = await startRelay(t, host);
	const ann = await arrive(t, relay.url, "Ann");
	await play([ann, await joinWire(t, host, "Bob")], "44");
	relay.leadTo(twin);
	await ann.shows("#notes", /This table is full\. You are watching/);
	await ann.shows("#news", /^$/);
});

test("a phone that is alone plays the computer, takes back its own move, and is told when a person comes", async (t) => {
	const host = await startHost(t);
	const ann = await arrive(t, host.url, "Ann");
	await ann.button("Play the computer").tap();
	await ann.isAccessible();
	await ann.page.getByRole("button", { name: /^Auto/ }).tap();
	await ann.shows("#players", /Computer\s+Auto \d/);
	await ann.drop(4);
	await ann.shows("#totals", /2 moves in all/);
	await ann.page.reload();
	await ann.shows("#totals", /2 moves in all/);
	await ann.button("Undo").tap();
	await ann.shows("#news", /The last 2 discs were taken back/);
	await ann.hasBoard("");
	await ann.drop(4);
	await ann.shows("#news", /Computer dropped in column/);

	const bob = await joinWire(t, host, "Bob");
	await ann.shows("#spoken", /Bob is waiting for an opponent/);
	await ann.button("Play Bob").tap();
	await ann.button("Yes, leave").tap();
	await play([bob, ann], "1");
});

test("the invitation in a second tab leads a player back to their game, and offers nobody to themselves", async (t) => {
	const host = await startHost(t);
	for (const name of ["Hal", "Ida"]) await joinWire(t, host, name, { table: "den" });
	const dee = await arrive(t, `${host.url}?table=attic`, "Dee");
	await dee.shows("#standing", /Waiting for an opponent/);
	const second = await openTab(dee.page.context(), `${host.url}?table=den`);
	await second.shows("#suggestions", /^Wait for someone new$/);

	const bob = await joinWire(t, host, "Bob", { table: "attic" });
	await play([dee, bob], "4");
	await second.shows("#suggestions", /^Back to your game with Bob/);
	await dee.shows("#suggestions", /^$/);
});

test("another player in a tab is a choice, with a way back", async (t) => {
	const host = await startHost(t);
	const tom = await arrive(t, host.url, "Tom");
	const device = tom.page.context();
	const uma = await openTab(device, host.url);
	await tom.shows("#standing", /Playing somewhere else/);
	await uma.choose("Change player");
	await uma.page.getByLabel("Or someone new").fill("Uma");
	await uma.page.keyboard.press("Enter");
	await tom.button("Play here").tap();
	await play([tom, uma], "4");

	const third = await openTab(device, host.url);
	await tom.button("Join as another player").tap();
	await tom.shows("#known", /^Play as Tom\s+Play as Uma$/);
	await tom.isAccessible();
	await tom.button("Close").tap();
	await tom.button("Join as another player").tap();
	await tom.page.getByLabel("Or someone new").fill("Vic");
	await tom.button("Join").tap();
	await tom.shows("#notes", /You are watching/);
	await play([third, uma], "5", "4");
	await tom.choose("Change player");
	await tom.button("Play as Tom").tap();
	await play([tom, uma], "6", "45");
});

test("the list of tables is pushed, with scores and progress, and leads to watching, joining and back", async (t) => {
	const [ann, bob, host] = await seatAgainstWire(t);
	await play([ann, bob], "1212121");
	await ann.choose("Tables");
	await ann.shows("#listing", /^table-1\s+Ann v Bob\s+1–0 · finished\s+You are here$/);
	const hal = await joinWire(t, host, "Hal", { table: "den" });
	await ann.shows("#listing", /here\s+den\s+Hal\s+waiting for an opponent\s+Watch\s+Join$/);
	await ann.button("Watch den").tap();
	await ann.shows("#notes", /^You are watching\.$/);
	await bob.sees((state) => state.players[0].elsewhere);
	await ann.page.reload();
	await ann.shows("#notes", /^You are watching\.$/);
	await ann.button("Take the free seat").tap();
	await play([hal, ann], "4");

	await ann.choose("Tables");
	await ann.shows("#listing", /den\s+Hal v Ann\s+0–0 · under way/);
	await ann.shows("#listing", /Ann \(at another table\) v Bob/);
	await ann.button("Resume table-1").tap();
	await ann.button("Yes, leave").tap();
	await ann.shows("#standing", /This round is over: you won\./);
	assert.ok(!ann.sent.includes("list"));

	await ann.choose("Tables");
	await ann.page.getByLabel("Open a table by name").fill("\u200b\u200b");
	await ann.button("Open").tap();
	await ann.shows("#table-problem", /Type a name/);
	await ann.page.getByLabel("Open a table by name").fill("DEN");
	await ann.button("Open").tap();
	await ann.hasBoard("4");
});

test("leaving an opponent in the middle of a round asks first, by every route", async (t) => {
	const [ann, bob, host] = await seatAgainstWire(t);
	await play([ann, bob], "4");
	await joinWire(t, host, "Hal", { table: "den" });
	const submit = (label) => async () => {
		await ann.page.getByLabel(label).fill("Attic");
		await ann.page.keyboard.press("Enter");
	};
	const routes = [
		["Play someone else"],
		["Play the computer", () => ann.page.getByRole("button", { name: /^Club/ }).tap()],
		["Tables", () => ann.button("Watch den").tap()],
		["Tables", () => ann.button("Join den").tap()],
		["Tables", submit("Open a table by name")],
		["Change player", submit("Or someone new")],
	];
	for (const [item, goOn] of routes) {
		await ann.choose(item);
		await goOn?.();
		await ann.shows("#question", /Leave this round\?\s+Bob is here\./);
		await ann.button("Keep playing").tap();
		await ann.shows("#news", /You stay at this table/);
		if (await ann.page.locator("dialog[open]").count()) await ann.close();
	}
	assert.deepEqual(
		ann.sent.filter((type) => type !== "follow_tables"),
		["join", "drop"],
	);
	await ann.choose("Play someone else");
	await ann.button("Yes, leave").tap();
	await ann.shows("#players", /Hal/);
	await ann.page.keyboard.press("g");
	await ann.hasBoard("4");
});

test("an opponent who is elsewhere is shown so, and can be sent away if no disc was dropped", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	await bob.ask("join", { protocol: 1, name: "Bob", secret: "the secret of Bob", table: "den" });
	await ann.shows("#players", /Bob\s+At another table/);
	await ann.button("Free the other seat").tap();
	await ann.shows("#news", /You freed Bob's seat/);
	await ann.shows("#standing", /Waiting for an opponent/);
});

test("a link to a table with no valid name still gives a game, and says so", async (t) => {
	const host = await startHost(t);
	const ann = await arrive(t, `${host.url}?table=${"x".repeat(33)}`, "Ann");
	await ann.shows("#news", /The table in that link has no valid name/);
	await ann.shows("#place", /^table-1/);
});

test("the browser's Back closes one dialog at a time, and warns before it leaves a round", async (t) => {
	const [ann, bob] = await seatAgainstWire(t);
	const back = () => ann.page.evaluate(() => void setTimeout(() => history.back()));
	await play([ann, bob], "1212121");
	await ann.choose("History");
	await ann.page.locator("#rounds button").tap();
	for (const dialog of ["#study", "#history"]) {
		await ann.page.locator(dialog).waitFor();
		await back();
		await ann.page.locator(dialog).waitFor({ state: "hidden" });
	}
	await ann.button("New round").tap();
	await bob.answer();
	await play([ann, bob], "4");
	await ann.choose("Settings");
	await ann.close();
	await back();
	await ann.shows("#news", /Leave this round\? Go back once more/);
	assert.match(ann.page.url(), /table=table-1/);
	await back();
	await ann.page.waitForURL("about:blank");
});
