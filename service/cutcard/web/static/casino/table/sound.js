/** The table's sounds, made on the spot. They are off until the player turns them on. */

import { isOn } from "../preferences.js";

/** Each is a run of notes, in hertz. A loss has none, and neither has breaking even. */
const TUNES = { chip: [1760, 2350], cards: [330, 300, 330], win: [523, 659, 784, 1047] };
const NOTE_S = { chip: 0.035, cards: 0.06, win: 0.11 };

/** @type {AudioContext | undefined} */
let audio;

/** @param {keyof typeof TUNES} name */
export function playSound(name) {
  // Browsers allow no sound before the first click or key.
  if (!isOn("sound") || !navigator.userActivation.hasBeenActive) return;
  audio ??= new AudioContext();
  for (const [index, frequency] of TUNES[name].entries()) {
    const start = audio.currentTime + index * NOTE_S[name];
    const end = start + 2 * NOTE_S[name];
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, end);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(end);
  }
}
