// Making a move: a mouse or the keyboard previews by pointing, and a finger by a first tap.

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

export const usingTouch = () => lastInput === "touch";

/**
 * Whether a click is the rest of a double click, a double press or a held key. It must make no
 * move: the first may have put another card or position under it.
 * @param {MouseEvent} click
 */
export function isRepeat(click) {
  if (lastInput !== "keyboard") return !usingTouch() && click.detail > 1;
  return lastKey.isRepeat && click.timeStamp - lastKey.at < DOUBLE_PRESS_MS;
}

/** What to tell a finger that has aimed. Its paragraph stays on the screen. @param {string} verb */
export const tapAgain = (verb) =>
  usingTouch() && h("strong", { class: "tap-again" }, `Tap again to ${verb}.`);

/** The one target of a board that is being pointed at. */
export class Aim {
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

  /** @template {HTMLElement} T @param {T} control @param {string} target @param {() => void} fire */
  attach(control, target, fire) {
    const release = () => this.target === target && this.set(null);
    control.addEventListener("pointerenter", (e) => e.pointerType === "touch" || this.set(target));
    control.addEventListener("pointerleave", (e) => e.pointerType === "touch" || release());
    control.addEventListener("focus", () => lastInput === "keyboard" && this.set(target));
    control.addEventListener("blur", () => lastInput === "keyboard" && release());
    control.addEventListener("click", (click) => {
      if (isRepeat(click)) return;
      if (!usingTouch()) return fire();
      if (this.target !== target) return this.set(target);
      fire();
      release();
    });
    return control;
  }
}
