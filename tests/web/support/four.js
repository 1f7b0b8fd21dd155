// The real binary: hosts and terminal clients, each ended with its test.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import xterm from "@xterm/headless";
import { eventually } from "./wait.js";

const FOUR = process.env.FOUR ?? fileURLToPath(new URL("../../../target/debug/four", import.meta.url));
const ENVIRONMENT = { PATH: process.env.PATH, LANG: "C.UTF-8", TERM: "xterm-256color", SHELL: "/bin/sh" };
const scratch = mkdtempSync(join(tmpdir(), "four-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const newFolder = () => mkdtempSync(join(scratch, "data-"));

function run(t, command, args, environment = {}) {
	const child = spawn(command, args, { env: { ...ENVIRONMENT, ...environment } });
	const exited = once(child, "exit");
	const program = {
		child,
		output: "",
		async stop(signal = "SIGKILL") {
			child.kill(signal);
			await exited;
		},
	};
	for (const stream of [child.stdout, child.stderr])
		stream.setEncoding("utf8").on("data", (text) => (program.output += text));
	t.after(() => program.stop());
	return program;
}

export async function startHost(t, { flags = [], port = 0, data = newFolder() } = {}) {
	const program = run(t, FOUR, ["serve", "--listen", `127.0.0.1:${port}`, "--data", data, ...flags]);
	const url = await eventually(() => {
		assert.match(program.output, /http:\/\/\S+\s/);
		return new URL(program.output.match(/http:\/\/\S+/)[0]);
	});
	const startAgain = (changes) => startHost(t, { flags, port: url.port, data, ...changes });
	return Object.assign(program, { url, data, startAgain, startAnother: () => startAgain({ data: newFolder() }) });
}

/** Stops the host and exports its games. Gives it running again, with a way to restore it to this moment. */
export async function backUp(t, host) {
	const four = (args) => execFileSync(FOUR, [...args, "--data", host.data], { env: ENVIRONMENT, stdio: "pipe" });
	await host.stop("SIGTERM");
	const file = join(newFolder(), "export.jsonl");
	writeFileSync(file, four(["export"]));
	const running = await host.startAgain();
	async function restore() {
		await running.stop("SIGTERM");
		four(["import", "--replace", file]);
		return host.startAgain();
	}
	return Object.assign(running, { restore });
}

/** What `four guests` says to the host's owner. */
export const guests = (host, ...words) =>
	execFileSync(FOUR, ["guests", ...words, "--data", host.data], { env: ENVIRONMENT, encoding: "utf8" });

/** The line-mode client. `hears` consumes its output, so each sentence is matched once. */
export async function joinPlain(t, host, name, flags = []) {
	const program = run(t, FOUR, ["join", host.url.host, "--plain", "--name", name, "--data", newFolder(), ...flags]);
	const hears = (pattern) =>
		eventually(() => {
			assert.match(program.output, pattern);
			const found = program.output.match(pattern);
			program.output = program.output.slice(found.index + found[0].length);
		});
	await hears(/You are/);
	return { hears, says: (line) => program.child.stdin.write(`${line}\n`), stop: program.stop };
}

/** Runs `four` on a pseudo-terminal, which script(1) provides, and emulates its screen. */
export function openTerminal(t, args, { cols = 80, rows = 24 } = {}) {
	const words = [FOUR, ...args, "--data", newFolder()].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
	const { child } = run(t, "script", ["-qfc", `stty cols ${cols} rows ${rows}; exec ${words.join(" ")}`, "/dev/null"]);
	const screen = new xterm.Terminal({ cols, rows, allowProposedApi: true });
	child.stdout.on("data", (text) => screen.write(text));
	screen.onData((answer) => child.stdin.write(answer));
	const lines = () =>
		Array.from({ length: rows }, (_, row) => screen.buffer.active.getLine(screen.buffer.active.baseY + row));
	const text = () =>
		lines()
			.map((line) => line.translateToString(true))
			.join("\n");
	return {
		lines,
		text,
		press: (keys) => child.stdin.write(keys),
		/** For answers, which the client ignores while an offer is new. */
		pressUntil: (keys, pattern) =>
			eventually(() => {
				if (!pattern.test(text())) child.stdin.write(keys);
				assert.match(text(), pattern);
			}),
		shows: (pattern) => eventually(() => assert.match(text(), pattern)),
	};
}

export function copyOf(folder) {
	const copy = newFolder();
	cpSync(folder, copy, { recursive: true });
	return copy;
}

/** A new data folder with the contents of an archive. */
export function unpack(archive) {
	const folder = newFolder();
	execFileSync("tar", ["-xzf", fileURLToPath(archive), "-C", folder]);
	return folder;
}
