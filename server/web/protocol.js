/**
 * What a host sends. Types only; no browser loads this file.
 * @typedef {{column: number, row: number}} Cell
 * @typedef {{name: string, online: boolean, wins: number}} Seat
 * @typedef {{winner: number | null, reason: string}} Result
 * @typedef {{id: number, by: number, kind: string, discs?: number, swap?: boolean, allow?: boolean,
 *   name?: string}} Offer
 * @typedef {{table: string, rev: number, you: number | null, round: number, moves: string, status: string,
 *   turn: number | null, winner: number | null, winning: Cell[], players: (Seat | null)[], draws: number,
 *   total_moves: number, result: Result | null, offer: Offer | null, watchers: number, hints: boolean}} State
 * @typedef {{name: string, players: (Seat | null)[], watchers: number, yours: boolean}} Table
 * @typedef {{rev: number, columns: (string | null)[], best: number, why: string, cells: Cell[]}} Hint
 * @typedef {{leader: number | null, mistake: {better: number[], cells: Cell[], text: string} | null}} Step
 * @typedef {{done: number, total: number}} Progress
 * @typedef {{type: "hello", host: string, private: boolean} | {type: "state"} & State | {type: "hint"} & Hint
 *   | {type: "thinking"} & Progress | {type: "error" | "notice", code?: string, message: string}
 *   | {type: "tables", tables: Table[]} | {type: "reaction" | "hinted", by: number, reaction: string}
 *   | {type: "review", moves: string, steps: Step[]}} Reply
 */
export {};
