// A sentence for each event that a host states.
/** @import {Closing, Lapse, Offer, Person, State, TableEvent} from "../protocol.js" */
import { count, isolate, joined } from "./grammar.js";
import { name } from "./table.js";
import { termsSet } from "./terms.js";

export const OFFER_GONE = "The offer is no longer open.";
export const OFFER_LOST_TO_RESTART = "The offer lapsed, because the host restarted.";
export const WENT_BACK =
	"This host has gone back to an earlier state of your game, as after a restore. The rounds in your history are kept.";

/** @type {Record<Exclude<Offer["kind"], "match">, string>} */
const OFFERS = {
	undo: "offer to undo",
	new_round: "offer of a new round",
	allow_hints: "offer about hints",
	seat: "request to add a device",
	continue: "offer to continue a game",
};

/** @type {Record<Lapse, string>} */
const LAPSES = {
	dropped: "moved",
	resigned: "resigned",
	left: "went away",
	rejoined: "reconnected",
	later_copy: "brought a later copy of the game",
	changed_seats: "changed the seats",
	ran_out_of_time: "ran out of time",
};

/** Someone in a sentence: `you` for the reader, and else their name and `suffix`. @typedef {(you: string, suffix?: string) => string} Called */

/** @param {State} state @param {Person | undefined} person @returns {Called} */
function called(state, person) {
	if (person?.you) return (you) => you;
	let text = person ? isolate(person.name) : "Someone";
	// While they still sit there, they are called what their card calls them.
	if (person?.seat && state.players[person.seat - 1]?.name === person.name) text = name(state, person.seat);
	return (_, suffix = "") => text + suffix;
}

/** Empty where there is nothing to tell this reader. @param {State} state @param {TableEvent} event @returns {string} */
export function sentence(state, event) {
	const who = called(state, event.who);
	const whom = called(state, event.whom);
	const aboutOthers = (/** @type {string} */ text) => (event.who?.you ? "" : text);
	switch (event.kind) {
		case "dropped":
			return dropped(who("You"), event.cell.column);
		case "undone":
			return undone(event.cells.length);
		case "round_began":
			return roundBegan(event.round, event.swapped);
		// The result, the open offer and the history have places of their own.
		case "resigned":
		case "ran_out_of_time":
		case "match_won":
		case "offered":
		case "rounds_added":
			return "";
		case "hints_set":
			return event.allowed ? "Hints are allowed now." : "Hints are off now.";
		case "terms_set":
			return termsSet(event.terms);
		case "continued":
			return joined([
				`The game that ${who("you")} brought goes on here.`,
				event.kept_at && `The game that was here is kept at ${isolate(event.kept_at)}.`,
			]);
		case "offer_closed":
			return offerClosed(event, who, whom);
		case "sat_down":
			return aboutOthers(`${who("You")} has joined${event.whom ? `, in place of ${whom("you")}` : ""}.`);
		case "left":
			return aboutOthers(`${who("You")} is away; the seat is held.`);
		case "went_elsewhere":
			return aboutOthers(`${who("You")} is at another table; the seat is held.`);
		case "returned":
			return aboutOthers(`${who("You")} is back.`);
		case "renamed":
			return aboutOthers(`${whom("You")} is now called ${who("you")}.`);
		case "device_added":
			return `${who("You play", " plays")} on a new device now.`;
		case "sent_away":
			return `${who("You")} freed ${whom("your", "'s")} seat.`;
		case "watchers":
			// A watcher would hear of their own coming.
			return state.you ? watchers(event.count, event.before) : "";
	}
}

/** @param {Offer} offer */
function offerName(offer) {
	if (offer.kind !== "match") return OFFERS[offer.kind];
	if (offer.best_of) return "offer of a match";
	return offer.clock ? "offer of a clock" : "offer of open play";
}

/** @param {Closing} closing @param {Called} who @param {Called} asker @returns {string} */
function offerClosed({ offer, outcome, because }, who, asker) {
	const what = offerName(offer);
	switch (outcome) {
		case "agreed":
			return `${who("You")} agreed.`;
		case "declined":
			return `${who("You")} declined ${asker("your", "'s")} ${what}.`;
		case "withdrawn":
			return `${who("You withdrew your", " withdrew the")} ${what}.`;
		case "lapsed":
			return `${asker("Your", "'s")} ${what} lapsed${because ? `, because ${who("you")} ${LAPSES[because]}` : ""}.`;
	}
}

/** @param {string} who @param {number | string} column */
export const dropped = (who, column) => `${who} dropped in column ${column}.`;

/** @param {number} discs */
export const undone = (discs) => `The last ${discs === 1 ? "disc was" : `${discs} discs were`} taken back.`;

/** @param {number} round @param {boolean} swapped */
export const roundBegan = (round, swapped) => `Round ${round} begins${swapped ? ", with seats swapped" : ""}.`;

/** @param {number} now @param {number} before */
function watchers(now, before) {
	if (now === before + 1) return "Someone has come to watch.";
	return now === before - 1 ? "A watcher has left." : `The table has ${count(now, "watcher")} now.`;
}
