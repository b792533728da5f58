// The viewer's cards in Goofspiel. Each keeps its place when others are spent.

import { fill, h, setAttribute, srOnly } from "/static/js/dom.js";
import { PreviewTarget, tapAgainHint } from "/static/js/move-input.js";
import { addRovingTabindex } from "/static/js/roving-tabindex.js";
import { bidCard, noCard } from "./art.js";

/** @param {number} value */
export const moveOf = (value) => `bid:${value}`;

/** @param {string} move */
export const valueOf = (move) => Number(move.split(":")[1]);

export class Hand {
  hint = h("p", { class: "gs-hint", "aria-live": "polite" });
  /** @type {Map<number, HTMLButtonElement>} */
  #buttons = new Map();
  #previewed = new PreviewTarget(() => this.#drawPreview());
  /** @type {string[]} */
  #legal = [];

  /** @param {number[]} values @param {(value: number) => void} onBid */
  constructor(values, onBid) {
    for (const value of values) {
      const button = h("button", { type: "button", class: "gs-choice" });
      const bid = () => this.#legal.includes(moveOf(value)) && onBid(value);
      this.#buttons.set(value, this.#previewed.attach(button, moveOf(value), bid));
    }
    const buttons = [...this.#buttons.values()];
    addRovingTabindex(buttons, buttons.length);
    const properties = { class: "gs-hand", role: "group", "aria-label": "Your cards" };
    this.element = h("div", properties, buttons);
  }

  /** @param {number[]} held @param {string[]} legal */
  show(held, legal) {
    this.#legal = legal;
    for (const [value, button] of this.#buttons) {
      const [isHeld, isLegal] = [held.includes(value), legal.includes(moveOf(value))];
      // Replacing the picture between a press and its release would lose the click.
      if (button.dataset.held !== String(isHeld)) {
        button.dataset.held = String(isHeld);
        const face = isHeld ? bidCard(value) : noCard();
        fill(button, face, srOnly(isHeld ? `Bid ${value}` : `${value}, spent`));
      }
      setAttribute(button, "data-move", isLegal && moveOf(value));
      button.ariaDisabled = String(!isLegal);
    }
    this.#drawPreview();
  }

  #drawPreview() {
    const target = this.#legal.find((move) => move === this.#previewed.target);
    for (const [value, button] of this.#buttons)
      button.classList.toggle("previewed", moveOf(value) === target);
    fill(this.hint, target && tapAgainHint("bid"));
  }
}
