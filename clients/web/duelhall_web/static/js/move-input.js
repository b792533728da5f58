// Input on a board. A mouse or the keyboard previews a move by pointing at it. On a touch screen
// the first tap previews the move and the second plays it.

import { h } from "./dom.js";

// The same key again within this time is a double press, as with a mouse's usual setting.
const DOUBLE_PRESS_MS = 500;

let lastInput = "mouse";
let lastKey = { key: "", at: -Infinity, isRepeat: false };
addEventListener("pointerdown", (event) => (lastInput = event.pointerType), { capture: true });
addEventListener(
  "keydown",
  ({ key, repeat, timeStamp }) => {
    lastInput = "keyboard";
    const isDouble = key === lastKey.key && timeStamp - lastKey.at < DOUBLE_PRESS_MS;
    lastKey = { key, at: timeStamp, isRepeat: repeat || isDouble };
  },
  { capture: true },
);

export const isUsingTouch = () => lastInput === "touch";

/** Return what the user last pointed or typed with. A pen counts as a mouse. */
export const lastInputKind = () =>
  lastInput === "touch" || lastInput === "keyboard" ? lastInput : "mouse";

/**
 * Return whether a click is the second half of a double click or press, or a held key. It must make
 * no move, as the first half may have put another card under the pointer.
 * @param {MouseEvent} click
 */
export function isRepeat(click) {
  if (lastInput !== "keyboard") return !isUsingTouch() && click.detail > 1;
  return lastKey.isRepeat && click.timeStamp - lastKey.at < DOUBLE_PRESS_MS;
}

/**
 * Return the hint that asks for a second tap, or false unless the input is touch.
 * @param {string} verb
 */
export const tapAgainHint = (verb) =>
  isUsingTouch() && h("strong", { class: "tap-again" }, `Tap again to ${verb}.`);

/**
 * Tracks which of a board's controls is being previewed, and calls `onChange` when that changes.
 */
export class PreviewTarget {
  /** @type {string | null} */
  target = null;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {string | null} target */
  set(target) {
    if (target === this.target) return;
    this.target = target;
    this.#onChange();
  }

  /**
   * Make `control` preview `target` when pointed at, and call `play` when it is chosen.
   * @template {HTMLElement} T @param {T} control @param {string} target @param {() => void} play
   */
  attach(control, target, play) {
    const release = () => this.target === target && this.set(null);
    control.addEventListener("pointerenter", (e) => e.pointerType === "touch" || this.set(target));
    control.addEventListener("pointerleave", (e) => e.pointerType === "touch" || release());
    control.addEventListener("focus", () => lastInput === "keyboard" && this.set(target));
    control.addEventListener("blur", () => lastInput === "keyboard" && release());
    control.addEventListener("click", (click) => {
      if (isRepeat(click)) return;
      if (!isUsingTouch()) return play();
      if (this.target !== target) return this.set(target);
      play();
      release();
    });
    return control;
  }
}
