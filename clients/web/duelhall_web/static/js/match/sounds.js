// Synthesises the match page's sounds with Web Audio.

import { isSoundOn } from "../settings.js";

/**
 * One part of a sound: a tone, or a band of noise, that strikes and dies away.
 * @typedef {object} Part
 * @property {number} hz
 * @property {number} seconds
 * @property {number} gain
 * @property {number} [at] When it begins, in seconds.
 * @property {number} [toHz] The frequency that it slides to.
 * @property {boolean} [isNoise]
 */

const [G4, A4, C5, E5, G5, A5, C6] = [392, 440, 523.25, 659.26, 783.99, 880, 1046.5];

/** A wooden tap. @param {number} hz @param {number} [at] @returns {Part[]} */
const tap = (hz, at = 0) => [
  { hz, toHz: hz * 0.6, seconds: 0.1, gain: 0.32, at },
  { hz: hz * 6, seconds: 0.035, gain: 0.25, at, isNoise: true },
];

/** Soft bells, one after another. @param {number[]} notes @param {number} gap @returns {Part[]} */
const chime = (notes, gap) =>
  notes.flatMap((hz, index) => [
    { hz, seconds: 0.45, gain: 0.16, at: index * gap },
    { hz: 2 * hz, seconds: 0.2, gain: 0.04, at: index * gap },
  ]);

/** Paper that slides. @param {number} hz @param {number} toHz @returns {Part} */
const swish = (hz, toHz) => ({ hz, toHz, seconds: 0.16, gain: 0.45, isNoise: true });

/** @typedef {StepSound | "start" | "offer" | "low" | "refused" | "win" | "loss" | "end"} Sound */

/** @type {Record<Sound, Part[]>} */
export const SOUNDS = {
  move: tap(300),
  capture: [...tap(420), ...tap(260, 0.07)],
  promote: [...tap(300), ...chime([G5, C6], 0.08)],
  card: [swish(1800, 4000), ...tap(240, 0.07)],
  discard: [swish(3200, 900)],
  build: [...tap(240), ...tap(300, 0.08), ...tap(380, 0.16)],
  hit: [...tap(170), { hz: 700, toHz: 200, seconds: 0.25, gain: 0.6, isNoise: true }],
  reveal: [swish(1500, 4500), ...chime([E5], 0)],
  start: chime([C5, G5], 0.11),
  offer: chime([A5, E5], 0.13),
  low: [0, 0.15, 0.3].map((at) => ({ hz: A5, seconds: 0.12, gain: 0.22, at })),
  refused: [0, 0.11].map((at) => ({ hz: 220, toHz: 180, seconds: 0.1, gain: 0.3, at })),
  win: chime([C5, E5, G5, C6], 0.09),
  loss: chime([C5, A4, G4], 0.14),
  end: chime([E5, E5], 0.15),
};

const ATTACK_S = 0.004;

/** @param {BaseAudioContext} context @param {Part} part */
function sourceOf(context, { seconds, isNoise }) {
  if (!isNoise) {
    const source = new OscillatorNode(context);
    return { source, output: source, frequency: source.frequency };
  }
  const { sampleRate } = context;
  const buffer = new AudioBuffer({ length: Math.ceil(seconds * sampleRate), sampleRate });
  buffer.copyToChannel(
    Float32Array.from({ length: buffer.length }, () => 2 * Math.random() - 1),
    0,
  );
  const source = new AudioBufferSourceNode(context, { buffer });
  const filter = new BiquadFilterNode(context, { type: "bandpass" });
  source.connect(filter);
  return { source, output: filter, frequency: filter.frequency };
}

/** Schedule a sound to begin now. @param {BaseAudioContext} context @param {Sound} name */
export function synthesise(context, name) {
  for (const part of SOUNDS[name] ?? SOUNDS.move) {
    const start = context.currentTime + (part.at ?? 0);
    const end = start + part.seconds;
    const { source, output, frequency } = sourceOf(context, part);
    frequency.setValueAtTime(part.hz, start);
    frequency.exponentialRampToValueAtTime(part.toHz ?? part.hz, end);
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setValueAtTime(0, start);
    envelope.gain.linearRampToValueAtTime(part.gain, start + ATTACK_S);
    envelope.gain.exponentialRampToValueAtTime(0.001, end);
    output.connect(envelope).connect(context.destination);
    source.start(start);
    source.stop(end);
  }
}

// A running context keeps the audio device awake, which drains a battery.
const IDLE_MS = 30_000;
// A sound that the browser holds back for longer than this would mislead.
const LATE_MS = 500;

/** @type {AudioContext | undefined} */
let context;
let idleTimer = 0;

/** Start the audio context if it is at rest, and return it. */
async function wake() {
  const audio = (context ??= new AudioContext());
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => audio.suspend(), IDLE_MS);
  // Without an audio device it stays at rest.
  if (audio.state !== "running") await audio.resume().catch(() => {});
  return audio;
}

/** Play a sound, unless sounds are off or the browser does not allow them yet. @param {Sound} name */
export async function playSound(name) {
  if (!isSoundOn() || navigator.userActivation?.hasBeenActive === false) return;
  const asked = performance.now();
  const audio = await wake();
  if (audio.state === "running" && performance.now() - asked < LATE_MS) synthesise(audio, name);
}

/**
 * Start the audio context on each click until `signal` aborts. Safari allows that only during a
 * gesture, and most sounds come later.
 * @param {AbortSignal} signal
 */
export const keepAudioReady = (signal) =>
  addEventListener("click", () => isSoundOn() && wake(), { signal });
