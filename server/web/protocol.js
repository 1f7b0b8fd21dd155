/**
 * What a host sends; see docs/protocol.md. Types only: no browser loads this file.
 *
 * @typedef {{column: number, row: number}} Cell
 * @typedef {number | "auto"} Level
 * @typedef {{name: string, online: boolean, wins: number, elsewhere?: boolean, id?: string,
 *   computer?: {level: Level}}} SeatSummary
 * @typedef {{name: string, seat: number | null, you: boolean}} Person
 * @typedef {[sitting: number, count: number]} Step
 * @typedef {{winner: number | null, reason: "line" | "full" | "resigned" | "time", id: string, finishes: number,
 *   date?: number, step?: Step}} Result
 * @typedef {{id: string, finishes: number, game: string, table: string, round: number, you: number, people: string[],
 *   names: string[], winner: number | null, reason: Result["reason"], moves: string, winning: Cell[],
 *   date: number | null, step: Step | null, computer?: number}} FinishedRound
 * @typedef {number[]} Bookmark
 * @typedef {{rounds: FinishedRound[], next: Bookmark | null}} Rounds
 * @typedef {"waiting" | "playing" | "won" | "drawn"} Status
 * @typedef {{code: string, message: string}} Refusal
 * @typedef {{host: string, private: boolean}} Hello
 * @typedef {{name: string, players: (SeatSummary | null)[], watchers: number, yours: boolean, status: Status,
 *   draws: number}} Table
 *
 * @typedef {{seconds: number, increment: number}} TimeControl
 * @typedef {{best_of: number | null, clock: TimeControl | null}} Terms
 * @typedef {{best_of: number, wins: number[], draws: number, winner: number | null, match_point: number[]}} Match
 * @typedef {{why: "away" | "silent", player: number} | {why: "disk"} | {why: "behind"}} Pause
 * @typedef {TimeControl & {left_ms: number[], running: number | null, pause?: Pause}} Clock
 * @typedef {{side: number, names: string[], wins: number[], draws: number, round: number, moves: string,
 *   match: Match | null, clock: Clock | null, swapped: boolean, played_at: number | null}} CarriedGame
 *
 * @typedef {{id: number, by: number} & (
 *   | {kind: "undo", discs: number}
 *   | {kind: "new_round", swap: boolean}
 *   | {kind: "allow_hints", allow: boolean}
 *   | {kind: "seat", name: string, whose: "asked" | "yours" | "opponents" | "guests"}
 *   | {kind: "match"} & Terms
 *   | {kind: "continue", game: CarriedGame, keeps_both: boolean}
 * )} Offer
 *
 * @typedef {"dropped" | "resigned" | "left" | "rejoined" | "changed_seats" | "later_copy" | "ran_out_of_time"} Lapse
 * @typedef {{offer: Offer, outcome: "agreed" | "declined" | "withdrawn" | "lapsed", because?: Lapse}} Closing
 * @typedef {{seq: number, who?: Person, whom?: Person} & (
 *   | {kind: "dropped", cell: Cell}
 *   | {kind: "undone", cells: Cell[]}
 *   | {kind: "round_began", round: number, swapped: boolean}
 *   | {kind: "hints_set", allowed: boolean}
 *   | {kind: "terms_set", terms: Terms}
 *   | {kind: "continued", kept_at: string | null}
 *   | {kind: "offered", offer: Offer}
 *   | {kind: "offer_closed"} & Closing
 *   | {kind: "watchers", count: number, before: number}
 *   | {kind: "resigned" | "ran_out_of_time" | "match_won"}
 *   | {kind: "sat_down" | "left" | "went_elsewhere" | "returned" | "renamed" | "sent_away"}
 *   | {kind: "device_added" | "rounds_added"}
 * )} TableEvent
 *
 * @typedef {{table?: string, watch?: boolean, fresh?: boolean, computer?: Level}} Destination
 * @typedef {{label: string, request: {type: "go"} & Destination | {type: "claim", seat?: number}} & (
 *   | {kind: "your_game", opponent: string, waiting: boolean}
 *   | {kind: "play_waiting", name: string}
 *   | {kind: "take_seat" | "claim" | "new_game" | "watch"}
 * )} Suggestion
 * @typedef {"by_choice" | "table_full" | "may_have_seat" | "nobody_plays"} Watching
 *
 * @typedef {{table: string, rev: number, you: number | null, round: number, moves: string, status: Status,
 *   turn: number | null, winner: number | null, winning: Cell[], players: (SeatSummary | null)[], draws: number,
 *   total_moves: number, result: Result | null, offer: Offer | null, asker?: Person,
 *   watchers: number, watching?: Watching, hints: boolean, can: string[],
 *   events: TableEvent[], suggestions?: Suggestion[], run: number, game: string, match: Match | null,
 *   clock: Clock | null, swapped?: boolean, trail?: Step[], behind?: boolean, missing_rounds?: number,
 *   private?: boolean, code?: string}} State
 *
 * @typedef {{columns: ("win" | "draw" | "loss" | null)[], four_in: (number | null)[], best: number, why: string,
 *   cells: Cell[]}} Hint
 * @typedef {{moves: string, hint: Hint | null, winning: Cell[]}} Analysis
 * @typedef {"centre" | "block" | "double_threat" | "landing_space" | "diagonal"} Tip
 * @typedef {{move: number, by: number, kind: string, task: string | null, better: number[], is_puzzle: boolean,
 *   line: string, cells: Cell[], text: string, tip: Tip | null, four: Cell[]}} Moment
 * @typedef {{moves: string, key: number | null, moments: Moment[], leading: number, summary: string,
 *   leaders: (number | null)[]}} Lesson
 * @typedef {{moves: string, task: string, tip: Tip | null}} Puzzle
 * @typedef {{moves: string, right: boolean, lost: boolean, too_late: boolean, text: string, cells: Cell[],
 *   answer: number | null, over: boolean, winner: number | null, winning: Cell[]}} Tried
 *
 * @typedef {{type: "hello"} & Hello
 *   | {type: "state"} & State
 *   | {type: "error"} & Refusal
 *   | {type: "done", id: number}
 *   | {type: "pong"}
 *   | {type: "pulse"}
 *   | {type: "rounds"} & Rounds
 *   | {type: "notice", message: string}
 *   | {type: "tables", tables: Table[]}
 *   | {type: "reaction", by: number, reaction: string}
 *   | {type: "hinted", by: number}
 *   | {type: "pointing", by: number, column: number | null}
 *   | {type: "thinking"}
 *   | {type: "hint" | "exact_hint", rev: number} & Hint
 *   | {type: "analysis"} & Analysis
 *   | {type: "puzzle"} & Puzzle
 *   | {type: "lesson"} & Lesson
 *   | {type: "tried"} & Tried} Reply
 */
export {};
