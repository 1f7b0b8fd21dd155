// A chime and a buzz when the player's turn comes, or a person comes while they play the computer.
import { session } from "../session/state.js";
import { opponentOf } from "../snapshot.js";
import { isOn } from "../storage/settings.js";
import { whySuggested } from "../text/lobby.js";

const NOTES_HZ = [660, 880];
const NOTE_SECONDS = 0.11;
const VOLUME = 0.12;
const BUZZ_MS = 60;

/** @type {AudioContext | undefined} */
let audio;
/** Unknown until a table has been seen: finding that it is your turn is no news. @type {boolean | undefined} */
let wasMyTurn;
let wasAwaited = false;

export function alertToTurn() {
	const state = session.view?.state;
	const isMyTurn = state && state.you !== null && state.turn === state.you && !state.behind;
	const isSolo = state && opponentOf(state)?.computer !== undefined;
	const isAwaited = Boolean(isSolo && state.suggestions?.some(whySuggested));
	if ((isMyTurn && wasMyTurn === false) || (isAwaited && !wasAwaited)) chime();
	wasAwaited = isAwaited;
	wasMyTurn = isMyTurn;
}

export function chime() {
	// A browser allows neither before the page has been touched.
	if (!isOn("alerts") || !navigator.userActivation?.hasBeenActive) return;
	navigator.vibrate?.(BUZZ_MS);
	if (audio?.state !== "running") return;
	for (const [index, frequency] of NOTES_HZ.entries()) {
		const start = audio.currentTime + index * NOTE_SECONDS;
		const end = start + NOTE_SECONDS * 2;
		const tone = new OscillatorNode(audio, { frequency });
		const loudness = new GainNode(audio, { gain: 0 });
		loudness.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(VOLUME / 100, end);
		tone.connect(loudness).connect(audio.destination);
		tone.start(start);
		tone.stop(end);
	}
}

/** Sound can start only during a press, and a phone stops it again whenever it sleeps. */
export async function wakeAudio() {
	if (!isOn("alerts") || !window.AudioContext) return;
	audio ??= new AudioContext();
	// Without a loudspeaker there is just no sound.
	if (audio.state !== "running") await audio.resume().catch(() => {});
}
addEventListener("click", wakeAudio);
addEventListener("keyup", wakeAudio);
