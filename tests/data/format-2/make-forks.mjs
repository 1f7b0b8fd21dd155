// How forks-folder.tar.gz and forks-host.jsonl were made: `FOUR=BINARY node --experimental-websocket make-forks.mjs`, with a build of commit 797e32d. They are never made again.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ADDRESS = "127.0.0.1:17644";
const data = mkdtempSync(join(tmpdir(), "four-"));
const sample = (file) => fileURLToPath(new URL(file, import.meta.url));
const four = (...args) => execFileSync(process.env.FOUR, [...args, "--data", data]);

async function sit(name, table) {
	const socket = new WebSocket(`ws://${ADDRESS}/ws`);
	await once(socket, "message");
	const player = { state: undefined, ask };
	let done;
	socket.onmessage = ({ data: text }) => {
		const reply = JSON.parse(text);
		if (reply.type === "error") throw new Error(text);
		if (reply.type === "state") player.state = reply;
		if (reply.type === "done") done();
	};
	function send(request) {
		socket.send(JSON.stringify({ id: 1, ...request }));
		return new Promise((resolve) => (done = resolve));
	}
	/** The list comes after every state that is on its way. */
	async function ask(type, fields) {
		await send({ type: "list" });
		await send({ type, rev: player.state.rev, ...fields });
	}
	const secret = `the long secret of ${name}`;
	await send({ type: "join", protocol: 1, name, secret, table, agrees: true, features: ["continue"] });
	return player;
}

async function play(players, moves) {
	for (const [index, column] of [...moves].entries()) await players[index % 2].ask("drop", { column: Number(column) });
}

let host;
process.on("exit", () => host.kill());

async function start() {
	host = spawn(process.env.FOUR, ["serve", "--listen", ADDRESS, "--max-rate", "0", "--data", data]);
	let log = "";
	while (!log.includes("From a browser")) log += await once(host.stderr, "data");
}

async function stop() {
	host.kill();
	await once(host, "exit");
}

await start();
// Ann wins rounds 1 to 3 here. In a copy that went elsewhere during round 2, Bob wins that round.
let den = [await sit("Ann", "den"), await sit("Bob", "den")];
await play(den, "1212121");
await den[0].ask("new_round");
await play(den, "12");
const { game: id, trail } = den[1].state;
await play(den, "12121");
await den[0].ask("new_round");
await play(den, "4455667");
await stop();
await start();
den = [await sit("Ann", "den"), await sit("Bob", "den")];
const result = { winner: 2, reason: "line" };
const copy = { id, side: 1, names: ["Ann", "Bob"], round: 2, moves: "12121232", result, wins: [1, 1], draws: 0 };
await den[0].ask("continue", { game: { ...copy, total_moves: 15, trail: [...trail, [1, 6]] } });

await play([await sit("Kim", "porch"), await sit("Max", "porch")], "1212121");
await sit("Eve", "shed");
await sit("Ida", "shed");
await stop();

four("free", "porch", "--seat", "1");
four("free", "shed", "--seat", "1");
execFileSync("tar", ["--owner=0", "--group=0", "-czf", sample("forks-folder.tar.gz"), "-C", data, "host"]);
writeFileSync(sample("forks-host.jsonl"), four("export"));
rmSync(data, { recursive: true });
