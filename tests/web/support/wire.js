// A player who speaks to the host over the wire, in place of a second page.
import assert from "node:assert/strict";
import { once } from "node:events";
import WebSocket from "ws";
import { eventually } from "./wait.js";

/** The secret follows from the name, so the same name comes back to the same seat. */
export async function joinWire(t, host, name, fields = {}) {
	const player = new WirePlayer(new WebSocket(`ws://${host.url.host}/ws`));
	t.after(() => player.leave());
	await once(player.socket, "open");
	const code = host.url.searchParams.get("code") ?? undefined;
	player.identity = { protocol: 1, name, secret: `the secret of ${name}`.padEnd(16), code };
	await player.ask("join", { ...player.identity, ...fields });
	return player;
}

class WirePlayer {
	state = undefined;
	heard = [];
	#lastId = 0;

	constructor(socket) {
		this.socket = socket;
		// A host that is killed resets the connection.
		socket.on("error", () => {});
		socket.on("message", (text) => {
			const reply = JSON.parse(text);
			this.heard.push(reply);
			if (reply.type === "state") this.state = reply;
		});
	}

	/** Waits until the host is done with the request, which it must not refuse. */
	async ask(type, fields = {}) {
		const id = ++this.#lastId;
		const since = this.heard.length;
		this.socket.send(JSON.stringify({ type, id, rev: this.state?.rev, ...fields }));
		await eventually(() => assert.ok(this.heard.some((reply) => reply.type === "done" && reply.id === id)));
		assert.deepEqual(
			this.heard.slice(since).filter((reply) => reply.type === "error"),
			[],
		);
	}

	sees(isWanted) {
		return eventually(() => assert.ok(isWanted(this.state), `${isWanted} of ${JSON.stringify(this.state)}`));
	}

	hasBoard(moves) {
		return this.sees((state) => state.moves === moves);
	}

	async drop(column) {
		await this.sees((state) => state.turn === state.you);
		await this.ask("drop", { column: Number(column) });
	}

	async answer(accept = true) {
		await this.sees((state) => state.offer);
		await this.ask("answer", { offer: this.state.offer.id, accept });
	}

	/** What a terminal client keeps of a game, and offers at another host. */
	carried() {
		const { game, you, players, trail, draws, total_moves, round, moves, result, match, clock, swapped } = this.state;
		const [people, names, wins] = ["id", "name", "wins"].map((field) => players.map((seat) => seat[field]));
		const board = { round, moves, result, match, clock: clock && { ...clock, running: null }, swapped };
		return { id: game, side: you, people, names, wins, trail, draws, total_moves, ...board };
	}

	/** The moves of each round that the host has of this player. */
	async history(after = null) {
		await this.ask("history", { after });
		const { rounds, next } = this.heard.findLast(({ type }) => type === "rounds");
		return [...rounds.map(({ moves }) => moves), ...(next ? await this.history(next) : [])];
	}

	leave() {
		this.socket.terminate();
	}
}
