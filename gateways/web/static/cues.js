// Short sounds and vibrations for turns, scores and results. The sounds are synthesized.

import { loadItem, saveItem } from "./storage.js";

/** @import { Cue } from "#types" */

const NOTE_S = 0.11;
const VOLUME = 0.12;
/** @type {Record<Cue, { notesHz: number[], vibrationMs: number[] }>} */
const CUES = {
  turn: { notesHz: [587, 784], vibrationMs: [60] },
  score: { notesHz: [988], vibrationMs: [25] },
  miss: { notesHz: [196, 165], vibrationMs: [120] },
  alert: { notesHz: [880, 880], vibrationMs: [60, 60, 60] },
  win: { notesHz: [523, 659, 784, 1047], vibrationMs: [60, 40, 140] },
  end: { notesHz: [523, 392], vibrationMs: [100] },
};

/** @type {AudioContext | null} */
let audio = null;

export const hasSound = () => loadItem("sound", true);
/** @param {boolean} on */
export const setSound = (on) => saveItem("sound", on);

/**
 * Plays a cue, unless sound is off. With reduced motion it does not vibrate.
 * @param {Cue} name
 */
export function cue(name) {
  // A browser allows neither before the first tap or key press.
  if (!hasSound() || !navigator.userActivation?.hasBeenActive) return;
  const { notesHz, vibrationMs } = CUES[name];
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) navigator.vibrate?.(vibrationMs);
  if (audio?.state === "running") notesHz.forEach(playNote);
}

/**
 * @param {number} frequency
 * @param {number} index
 */
function playNote(frequency, index) {
  const start = audio.currentTime + index * NOTE_S;
  const end = start + 2 * NOTE_S;
  const tone = new OscillatorNode(audio, { type: "triangle", frequency });
  const level = new GainNode(audio);
  level.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, end);
  tone.connect(level).connect(audio.destination);
  tone.start(start);
  tone.stop(end);
}

// Safari starts audio only inside a gesture.
function startAudio() {
  if (!hasSound()) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

addEventListener("click", startAudio);
addEventListener("keyup", startAudio);
