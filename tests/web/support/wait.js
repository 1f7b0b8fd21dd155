import { setTimeout as pause } from "node:timers/promises";

export const PATIENCE_MS = 20_000;

/** Repeats `check` until it stops throwing, and returns what it returned. */
export async function eventually(check) {
	const deadline = Date.now() + PATIENCE_MS;
	for (;;) {
		try {
			return await check();
		} catch (failure) {
			if (Date.now() > deadline) throw failure;
			await pause(20);
		}
	}
}
