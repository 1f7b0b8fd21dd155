// An invitation works, or says that a code is needed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrive, newDevice, openTab } from "./support/browser.js";
import { guests, joinPlain, startHost } from "./support/four.js";
import { startRelay } from "./support/relay.js";
import { eventually } from "./support/wait.js";

async function invitation(tab, note) {
	await tab.choose("Invite someone");
	await tab.shows("#invitation-note", note);
	return Promise.all(["In a browser", "In a terminal"].map((label) => tab.page.getByLabel(label).inputValue()));
}

test("a private host's code is carried as the host reads it, after reopening too, and never once it is old", async (t) => {
	const host = await startHost(t, { flags: ["--private"] });
	const code = host.url.searchParams.get("code");
	const origin = `four.local:${host.url.port}`;
	const expected = [
		`http://${origin}/?table=table-1&code=${code}`,
		`four join ${origin} --table table-1 --code ${code}`,
	];
	const ann = await openTab(await newDevice(t), host.url.origin);
	await ann.page.getByLabel("Code, from").fill(`${code.slice(0, 3)} ${code.slice(3)}`);
	await ann.page.getByLabel("Your name").focus();
	await ann.enter("Ann");
	assert.deepEqual(await invitation(ann, /Both carry the code/), expected);

	await ann.page.close();
	const reopened = await openTab(ann.page.context(), host.url.origin);
	assert.deepEqual(await invitation(reopened, /Both carry the code/), expected);
	const bob = await arrive(t, expected[0], "Bob");
	await bob.shows("#news", /against Ann/);

	await reopened.visit(`${host.url.origin}/?code=${(Number(code) + 1) % 1e6}`);
	assert.deepEqual(await invitation(reopened, /Both carry the code/), expected, "a wrong link spoils no saved code");
	await reopened.close();

	guests(host, "new-code");
	const withoutCode = await invitation(reopened, /also needs the code on the host's screen/);
	assert.doesNotMatch(withoutCode.join(), /code/);
});

test("a table's name survives the address and the command, and both can be copied over plain HTTP", async (t) => {
	const host = await startHost(t);
	const ann = await arrive(t, `${host.url}?table=-x`, "Ann");
	const [, command] = await invitation(ann, /^$/);
	assert.equal(command, `four join four.local:${host.url.port} --table=-x`);
	await ann.button("Copy").last().tap();
	await ann.button("Copied").waitFor();
	await joinPlain(t, host, "Bob", command.split(" ").slice(3));
	await ann.shows("#news", /Bob has joined/);

	await ann.choose("Tables");
	const field = ann.page.getByLabel("Open a table by name");
	await field.press("Control+V");
	assert.equal(await field.inputValue(), command);
	await field.fill("Zoë's $ & co");
	await field.press("Enter");
	await ann.shows("#place", /^Zoë's/);
	const [address, quoted] = await invitation(ann, /^$/);
	assert.equal(quoted, `four join four.local:${host.url.port} --table 'Zoë'\\''s $ & co'`);
	const dan = await arrive(t, address, "Dan");
	await dan.shows("#standing", /Ann's turn/);
});

test("after a new code the form asks for it, and says only what is so", async (t) => {
	const host = await startHost(t, { flags: ["--private"] });
	const relay = await startRelay(t, host);
	const ann = await arrive(t, `${relay.url}${host.url.search}`, "Ann");
	relay.cut();
	await ann.shows("#standing", /Reconnecting/);
	guests(host, "new-code");
	relay.mend();
	await ann.shows("#code-problem", /not the code/);
	await ann.shows("#welcome-problem", /^$/);
	await ann.page.getByLabel("Code, from").fill("1");
	await eventually(async () => {
		await ann.button("Play").tap();
		assert.match(await ann.page.locator("#welcome-problem").innerText(), /^Too many wrong codes/);
	});
});
