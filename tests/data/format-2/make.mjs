// How the files beside this one were made: `FOUR=BINARY node make.mjs`, with a build of commit 797e32d. They are never made again.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { arrive, openTab, play } from "../../web/support/browser.js";
import { startHost } from "../../web/support/four.js";
import { eventually } from "../../web/support/wait.js";
import { joinWire } from "../../web/support/wire.js";

const FIRST_WINS = "1212121";
const SECOND_WINS = "12121232";
const DRAW = "547125662261271266215743771576315353334444";
const FEATURES = { features: ["match", "clock", "continue"] };

const scratch = mkdtempSync(join(tmpdir(), "four-"));
after(() => rmSync(scratch, { recursive: true }));
const sample = (file) => fileURLToPath(new URL(file, import.meta.url));
const saveJson = (file, value) => writeFileSync(sample(file), `${JSON.stringify(value, null, "\t")}\n`);
const four = (data, args, lines = "") =>
	execFileSync(process.env.FOUR, [...args, "--data", data, "--plain"], { input: `${lines.replaceAll(",", "\n")}\n` });
const pack = (file, data) =>
	execFileSync("tar", ["--owner=0", "--group=0", "-czf", sample(file), "-C", data, ...readdirSync(data)]);

/** A terminal in line mode. */
async function start(t, data, args) {
	const child = spawn(process.env.FOUR, [...args, "--data", data, "--plain"]);
	const exited = once(child, "exit");
	t.after(() => child.kill("SIGKILL"));
	let output = "";
	let said = 0;
	child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
	const hears = (pattern) => eventually(() => assert.match(output, pattern));
	await hears(/You are/);
	return {
		hears,
		/** `tables` brings the player up to date, and the unknown word is quoted back when all is done. */
		async says(...lines) {
			child.stdin.write(["tables", ...lines, `done-${++said}`, ""].join("\n"));
			await hears(new RegExp(`"done-${said}"`));
		},
		async quits() {
			child.stdin.end("quit\n");
			await exited;
		},
		async isKilled() {
			child.kill("SIGKILL");
			await exited;
		},
	};
}

async function drop(players, moves) {
	for (const [index, column] of [...moves].entries()) await players[index % 2].says(column);
}

async function agree(asker, line, other) {
	await asker.says(line);
	await other.says("yes");
	await asker.says();
}

function secretsIn(data, host) {
	const folder = join(data, "client/identities", host);
	const files = readdirSync(folder).filter((file) => file.endsWith(".json"));
	const identities = files.map((file) => JSON.parse(readFileSync(join(folder, file))));
	return Object.fromEntries(identities.map(({ name, secret }) => [name, secret]));
}

/** Saves the folder as it is, and then what the release itself reads from it. */
async function saveMachine(t, prefix, data, tables, guests) {
	pack(`${prefix}folder.tar.gz`, data);
	const exported = four(data, ["export"]);
	writeFileSync(sample(`${prefix}host.jsonl`), exported);
	writeFileSync(sample(`${prefix}history.json`), four(data, ["history", "--json"]));
	const { id } = JSON.parse(`${exported}`.split("\n")[0]);
	const host = await startHost(t, { data });
	const states = [];
	for (const table of tables) {
		const { state } = await joinWire(t, host, "Eye", { table, watch: true });
		const { rev, round, moves, players, draws, total_moves, result, hints, match, clock, swapped, game } = state;
		const seats = players.map((seat) => seat && { name: seat.name, wins: seat.wins });
		states.push({
			table,
			game,
			rev,
			round,
			moves,
			players: seats,
			draws,
			total_moves,
			result,
			hints,
			match,
			clock,
			swapped,
		});
	}
	await host.stop("SIGTERM");
	return { id, secrets: secretsIn(data, id), guest_secrets: secretsIn(guests, id), tables: states };
}

test("the machines of Zoë and Bob", async (t) => {
	const [home, away] = [join(scratch, "home"), join(scratch, "away")];
	const [atHome, atAway] = ["127.0.0.1:17642", "127.0.0.1:17643"];
	const hosting = (address, name) => ["host", "--listen", address, "--name", name, "--table", "den", "--max-rate", "0"];
	const joining = (address, name, table) => ["join", address, "--name", name, "--table", table];

	four(
		home,
		[],
		"name,Zoey,name,Zoë,settings,second player here,Lee,table,den,port of my host,7700,private hosting,announce my host,animation,bell on my turn,reactions,my aim,back,quit",
	);
	four(home, ["local"], "1,2,1,2,1,2,1,swap,4,4,5");
	four(home, ["play", "--level", "3"], "4,resign,yes,new,3");

	// Round 1 of their game is played at Zoë's host.
	let zoe = await start(t, home, hosting(atHome, "Zoë"));
	const code = readFileSync(join(home, "host/code"), "utf8").trim();
	const visit = (data, name, table) => start(t, data, [...joining(atHome, name, table), "--code", code]);
	let bob = await visit(away, "Bob", "den");
	await drop([zoe, bob], FIRST_WINS);
	await bob.says();
	await bob.quits();
	await zoe.quits();

	// It is carried to Bob's when it is over. Round 2 has the seats swapped, and a match begins with round 3.
	bob = await start(t, away, hosting(atAway, "Bob"));
	zoe = await start(t, home, joining(atAway, "Zoë", "den"));
	await agree(zoe, "continue", bob);
	await agree(zoe, "swap", bob);
	await drop([bob, zoe], DRAW);
	await agree(zoe, "match 7 90+5", bob);
	await drop([bob, zoe], "4455637");
	await agree(zoe, "new", bob);
	await drop([zoe, bob], "1212");
	await zoe.says();
	await zoe.quits();

	// This game stays at Bob's host, so Zoë's machine has it only as a kept game.
	zoe = await start(t, home, joining(atAway, "Zoë", "attic"));
	const li = await start(t, away, joining(atAway, "李雷", "attic"));
	await drop([zoe, li], SECOND_WINS);
	await agree(li, "new", zoe);
	await drop([zoe, li], "765");
	for (const player of [li, zoe, bob]) await player.says().then(player.quits);

	// Round 4 is carried back in the middle. An undo replaces the result of round 5, and round 6 is under way.
	zoe = await start(t, home, hosting(atHome, "Zoë"));
	bob = await visit(away, "Bob", "den");
	await agree(bob, "continue", zoe);
	await drop([zoe, bob], "121");
	await agree(zoe, "new", bob);
	await drop([bob, zoe], FIRST_WINS);
	await agree(zoe, "undo", bob);
	await drop([bob, zoe], "32");
	await agree(zoe, "new", bob);
	await agree(bob, "hints off", zoe);
	await drop([zoe, bob], "445");

	// A resignation, and a win that is undone and stands. Then Kim's seat moves to the other machine.
	const [kim, max] = [await visit(home, "Kim", "porch"), await visit(away, "Max", "porch")];
	await drop([kim, max], "3");
	await max.says("resign", "yes");
	await agree(max, "new", kim);
	await drop([kim, max], FIRST_WINS);
	await agree(max, "undo", kim);
	await kim.quits();
	const movedKim = await visit(away, "Kim", "porch");
	await agree(movedKim, "seat", max);

	// A loss on time.
	const [ada, ben] = [await visit(home, "Ada", "blitz"), await visit(away, "Ben", "blitz")];
	await agree(ada, "clock 0:05+0", ben);
	await drop([ada, ben], "44");
	await ada.hears(/out of time/);
	await ben.says();
	const eve = await visit(away, "Eve", "shed");

	// Zoë's host is killed, so its store needs recovery. The other stores were closed in good order.
	await bob.says();
	await zoe.says();
	await zoe.isKilled();
	for (const player of [bob, max, movedKim, ada, ben, eve]) await player.quits();

	// The first puzzle is missed.
	assert.doesNotMatch(`${four(home, ["practice", "--name", "Zoë"], "7,quit")}`, /Yes!/);

	saveJson("facts.json", {
		home: { code, ...(await saveMachine(t, "", home, ["den", "porch", "blitz", "shed"], away)) },
		away: await saveMachine(t, "away-", away, ["den", "attic"], home),
	});
	writeFileSync(sample("solo.jsonl"), four(home, ["export", "--solo"]));
});

test("a browser with two players", async (t) => {
	const host = await startHost(t, { flags: ["--max-rate", "0"] });
	const ann = await arrive(t, `${host.url}?table=den`, "Ann");
	const bob = await joinWire(t, host, "Bob", { table: "den", ...FEATURES });
	async function bobAsks(type, fields) {
		const { rev } = bob.state;
		await bob.ask(type, fields);
		await ann.button("Accept").tap();
		await bob.sees((state) => state.rev > rev);
	}
	async function review() {
		const lessons = () =>
			ann.page.evaluate(() => JSON.parse(localStorage.lessons ?? "[]").filter((each) => each.leaders).length);
		const before = await lessons();
		await ann.button("Review").tap();
		await eventually(async () => assert.equal(await lessons(), before + 1));
		await ann.close();
	}

	await play([ann, bob], "4455637");
	await review();
	await bobAsks("new_round", { swap: true });
	await play([bob, ann], FIRST_WINS);
	await bobAsks("undo");
	await play([bob, ann], "32", FIRST_WINS.slice(0, -1));
	await bobAsks("match", { best_of: 5, clock: { seconds: 5400, increment: 5 } });
	await play([bob, ann], "43");
	await bob.ask("resign");
	await review();
	await bobAsks("new_round");
	for (const [index, column] of [...SECOND_WINS].entries()) {
		await bob.hasBoard(SECOND_WINS.slice(0, index));
		await ann.shows("#standing", index % 2 ? /Bob/ : /Your turn/);
		await [ann, bob][index % 2].drop(column);
	}
	await bobAsks("undo");
	await ann.shows("#standing", /Bob/);

	await ann.choose("Settings");
	for (const box of await ann.page.locator("#settings input").all()) await box.click();
	await ann.close();
	const cleo = await openTab(ann.page.context(), "about:blank");
	await cleo.page.addInitScript(() => history.replaceState({ player: "2" }, ""));
	await cleo.visit(`${host.url}?table=attic`);
	await cleo.enter("Cleo");
	await cleo.shows("#news", /Cleo/);

	saveJson("local-storage.json", await ann.page.evaluate(() => ({ ...localStorage })));
	await host.stop("SIGTERM");
	pack("page-host.tar.gz", host.data);
});
