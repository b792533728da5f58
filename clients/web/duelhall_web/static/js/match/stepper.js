// The buttons and keys that step through a match's moves.

import { iconButton } from "../controls.js";
import { fill, h, icon, shouldIgnoreKey } from "../dom.js";
import { ICONS } from "../icons.js";

/** @type {NonNullable<BoardModule["keys"]>} */
export const STEPPER_KEYS = [
  ["← →", "step through the moves (Esc leaves the board first)"],
  ["P", "plays or pauses them"],
];

/** @param {import("./playback.js").Playback} playback @param {AbortSignal} signal */
export function stepper(playback, signal) {
  const toggle = () => (playback.isPlaying ? playback.pause() : playback.play());
  /** @type {[keyof typeof ICONS, string, string, () => unknown][]} */
  const steps = [
    ["first", "To the start", "Home", () => playback.goTo(0)],
    ["back", "One move back", "ArrowLeft", () => playback.goTo(playback.shown - 1)],
    ["play", "Play the moves", "p", toggle],
    ["forward", "One move on", "ArrowRight", () => void playback.step()],
    ["last", "To the latest move", "End", () => playback.goTo(Infinity)],
  ];
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (shouldIgnoreKey(event)) return;
    if (event.key === "Escape") document.querySelector("main")?.focus({ preventScroll: true });
    const step = steps.find(([, , key]) => key.toLowerCase() === event.key.toLowerCase());
    if (step) (event.preventDefault(), step[3]());
  }
  addEventListener("keydown", onKey, { signal });

  const buttons = steps.map(([name, label, , action]) =>
    iconButton(name, label, action, { "data-step": name }),
  );
  const playButton = buttons[steps.findIndex(([name]) => name === "play")];
  return {
    element: h("div", { class: "stepper" }, buttons),
    update() {
      const label = playback.isPlaying ? "Pause" : "Play the moves";
      if (playButton.title === label) return;
      playButton.title = playButton.ariaLabel = label;
      fill(playButton, icon(playback.isPlaying ? ICONS.pause : ICONS.play));
    },
  };
}
