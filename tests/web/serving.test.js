// What the host serves, and the QR code that leads there.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import jsQR from "jsqr";
import { arrive } from "./support/browser.js";
import { openTerminal, startHost } from "./support/four.js";
import { eventually } from "./support/wait.js";

const PAGE = new URL("../../server/web/", import.meta.url);
const source = (file) => readFileSync(new URL(file, PAGE));

const CELL = { width: 7, height: 14 };
/** Pixels above and below the glyphs that only the background fills. macOS Terminal has a gap of about 14%. */
const GAPS = [
	{ above: 0, below: 0 },
	{ above: 2, below: 0 },
	{ above: 1, below: 1 },
	{ above: 0, below: 2 },
];
const THEMES = [
	{ ink: 229, paper: 0 },
	{ ink: 0, paper: 255 },
];

/** How much ink a glyph puts on that row of its cell's pixels. Text is a grey smudge. */
function coverage(glyph, y, gap) {
	const depth = (y - gap.above) / (CELL.height - gap.above - gap.below);
	if (depth < 0 || depth >= 1) return 0;
	return { "█": 1, "▀": Number(depth < 0.5), "▄": Number(depth >= 0.5), " ": 0, "": 0 }[glyph] ?? 0.3;
}

/** Reads the screen as a camera would. */
function scan(lines, theme, gap) {
	const width = lines[0].length * CELL.width;
	const height = lines.length * CELL.height;
	const pixels = new Uint8ClampedArray(width * height * 4);
	for (let y = 0; y < height; y++) {
		for (let x = 0; x < width; x += CELL.width) {
			const cell = lines[Math.floor(y / CELL.height)].getCell(x / CELL.width);
			const colours = [brightness(cell, "Fg", theme.ink), brightness(cell, "Bg", theme.paper)];
			const [ink, paper] = cell.isInverse() ? colours.reverse() : colours;
			const cover = coverage(cell.getChars(), y % CELL.height, gap);
			const start = (y * width + x) * 4;
			pixels.fill(ink * cover + paper * (1 - cover), start, start + CELL.width * 4);
		}
	}
	// Not every phone reads an inverted code.
	return jsQR(pixels, width, height, { inversionAttempts: "dontInvert" })?.data;
}

function brightness(cell, layer, byDefault) {
	const colour = cell[`get${layer}Color`]();
	if (cell[`is${layer}Default`]()) return byDefault;
	if (cell[`is${layer}RGB`]()) return (colour >> 8) & 255;
	return { 0: 0, 16: 0, 7: 229, 15: 255, 231: 255 }[colour] ?? 128;
}

for (const command of [["serve"], ["host", "--name", "Ann"]]) {
	test(`the QR code of four ${command[0]} seats a phone at the private table with a name and Enter`, async (t) => {
		const terminal = openTerminal(t, [...command, "--listen", "127.0.0.1:0", "--private", "--table", "the den"]);
		const url = await eventually(() => {
			const onDark = scan(terminal.lines(), THEMES[0], GAPS[0]);
			assert.match(`${onDark}`, /^http:\/\/127\.0\.0\.1:\d+\/\?table=.+&code=\d{6}$/, terminal.text());
			assert.equal(scan(terminal.lines(), THEMES[1], GAPS[0]), onDark, "on a light terminal");
			return onDark;
		});
		await terminal.shows(new RegExp(new URL(url).origin));
		const phone = await arrive(t, url, "Bob");
		await phone.shows("#news", /You are Bob, Player/);
		await phone.shows("#place", /^the den ·/);
	});
}

test("the QR code of four serve scans with a gap between rows", async (t) => {
	const terminal = openTerminal(t, ["serve", "--listen", "127.0.0.1:0"]);
	const url = await eventually(() => {
		const scanned = scan(terminal.lines(), THEMES[0], GAPS[0]);
		assert.ok(scanned && terminal.text().includes(scanned), terminal.text());
		return scanned;
	});
	for (const theme of THEMES) {
		for (const gap of GAPS) assert.equal(scan(terminal.lines(), theme, gap), url, JSON.stringify({ theme, gap }));
	}
});

test("the binary holds every file of the page under a strict policy", async (t) => {
	const files = readdirSync(PAGE, { recursive: true }).filter((name) => name.includes("."));
	const host = await startHost(t);
	for (const file of files) {
		const response = await fetch(new URL(file.replace("index.html", "/"), host.url));
		assert.equal(await response.text(), `${source(file)}`, `${file} is missing or old in the binary`);
		const policy = response.headers.get("content-security-policy");
		assert.match(policy, /^default-src 'none'/);
		assert.doesNotMatch(policy, /unsafe|\*|:/);
	}
});

test("other paths get 404, and other methods 405", async (t) => {
	const host = await startHost(t);
	for (const path of ["/nothing.js", "/style", "/..%2fCargo.toml"]) {
		assert.equal((await fetch(new URL(path, host.url))).status, 404, path);
	}
	const refused = await fetch(host.url, { method: "POST" });
	assert.deepEqual([refused.status, refused.headers.get("allow")], [405, "GET, HEAD"]);
});
