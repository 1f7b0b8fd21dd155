// What happened between two snapshots, a sentence for each event.
/** @import {State} from "./protocol.js" */
import { isMyOffer, session } from "./session.js";
import { name, who } from "./words.js";

/** @param {State | null} before @param {State} now */
export function news(before, now) {
	if (before?.table !== now.table || session.link === "replaced" || !before.you !== !now.you) {
		return [now.you ? `You are ${name(now, now.you)}, Player ${now.you}.` : "You are watching."];
	}
	const heard = session.link === "up" ? [] : ["Connected again."];
	if (before.round === now.round) heard.push(...[1, 2].flatMap((player) => presence(before, now, player) ?? []));
	if (before.hints !== now.hints) heard.push(now.hints ? "Hints are allowed now." : "Hints are off now.");
	else if (before.offer && !now.offer && before.rev === now.rev && !heard.length) heard.push(refusal(before));
	return [...heard, ...play(before, now)];
}

/** @param {State} before @param {State} now @param {number} player */
function presence(before, now, player) {
	const [old, seat, called] = [before.players[player - 1], now.players[player - 1], name(now, player)];
	if (!seat) return old && `${old.name}'s seat was freed.`;
	if (!old) return `${called} has joined.`;
	if (old.name !== seat.name) return `${called} now has ${old.name}'s seat.`;
	if (old.online !== seat.online) return seat.online ? `${called} is back.` : `${called} is away; the seat is held.`;
	return null;
}

/** @param {State} before */
function refusal(before) {
	const wasMine = isMyOffer(before);
	if (session.answered === before.offer?.id) return wasMine ? "You withdrew your request." : "You said no.";
	return wasMine ? "The answer is no." : "The request was not agreed.";
}

/** A returning player may have missed several moves. @param {State} before @param {State} now */
function play(before, now) {
	const events = [];
	let kept = 0;
	if (before.round === now.round) {
		while (kept < now.moves.length && before.moves[kept] === now.moves[kept]) kept++;
		const undone = before.moves.length - kept;
		if (undone) events.push(`The last ${undone > 1 ? `${undone} discs were` : "disc was"} taken back.`);
	} else {
		events.push(`Round ${now.round} begins${before.you === now.you ? "" : ", with seats swapped"}.`);
	}
	for (let move = Math.max(kept, now.moves.length - 2); move < now.moves.length; move++) {
		events.push(`${who(now, (move % 2) + 1)} dropped in column ${now.moves[move]}.`);
	}
	return events;
}
