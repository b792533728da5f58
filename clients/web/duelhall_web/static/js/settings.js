// Loads and saves the account's settings. A copy in the browser applies the theme at once.

import { api } from "./api.js";
import { Emitter } from "./emitter.js";
import { ensureAccount } from "./session.js";
import { readStored, writeStored } from "./storage.js";

/** @type {Settings} */
export const settings = {
  animation_ms: 300,
  move_pause_ms: 400,
  theme: "system",
  publish_notes: false,
};

// Counts changes, so that a load that began before a change cannot undo it.
let changes = 0;

/** @param {Partial<Settings> | null} chosen */
function apply(chosen) {
  writeStored("settings", Object.assign(settings, chosen));
  document.documentElement.dataset.theme = settings.theme;
  document.documentElement.style.setProperty("--animation-step", `${animationStepMs()}ms`);
}

/** Return the length of one step of an animation, which is 0 under reduced motion. */
export const animationStepMs = () =>
  matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : settings.animation_ms;

/** Emits when the sounds are switched. @type {Emitter<void>} */
export const soundChanges = new Emitter();

/** The switch belongs to the browser and not to the account, as it depends on where one sits. */
export const isSoundOn = () => readStored("sound") ?? true;

/** @param {boolean} isOn */
export function setSound(isOn) {
  writeStored("sound", isOn);
  soundChanges.emit();
}

let saving = Promise.resolve();

export async function loadSettings() {
  const before = changes;
  await saving;
  const stored = await api("GET", "/settings");
  if (changes === before) apply(stored);
}

/** @param {Partial<Settings>} change */
export function changeSettings(change) {
  changes += 1;
  apply(change);
  const saved = saving.then(ensureAccount).then(() => api("PATCH", "/settings", change));
  saving = saved.catch(() => {});
  return saved;
}

apply(readStored("settings"));
