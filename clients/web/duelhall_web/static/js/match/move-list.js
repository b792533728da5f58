// The list of a match's moves, newest first. Clicking a move shows it on the board.

import { h } from "../dom.js";
import { sideOf } from "../sides.js";
import { movesOf } from "./steps.js";

export class MoveList {
  element = h("ol", { class: "moves", "aria-label": "Moves" });
  /** @type {HTMLElement[]} */
  #entries = [];
  /** @type {Element | null} */
  #scrolledTo = null;
  #describe;
  #onChoose;

  /** @param {(turn: number) => Child} describe @param {(turn: number) => void} onChoose */
  constructor(describe, onChoose) {
    this.#describe = describe;
    this.#onChoose = onChoose;
  }

  /**
   * List the first `count` moves, and highlight and scroll to the `chosen` one.
   * @param {State[]} states
   * @param {number} count
   * @param {number} near
   * @param {number | null} chosen
   */
  update(states, count, near, chosen) {
    for (let turn = this.#entries.length; turn < count; turn++) {
      const { last } = states[turn + 1];
      const side = last && movesOf(states[turn + 1]).length < 2 ? sideOf(last.seat, near) : "";
      const entry = h(
        "button",
        { type: "button", class: `move ${side}`, onclick: () => this.#onChoose(turn) },
        h("span", { class: "number" }, turn + 1, h("span", { class: "side-mark" })),
        this.#describe(turn),
      );
      this.#entries.push(entry);
      this.element.prepend(h("li", null, entry));
    }
    this.#entries.forEach((entry, turn) => (entry.ariaCurrent = turn === chosen ? "step" : null));
    const current = chosen === null ? null : this.#entries[chosen]?.parentElement;
    if (current?.isConnected && current !== this.#scrolledTo) {
      this.#scrolledTo = current;
      const list = this.element;
      const lowest = current.offsetTop + current.offsetHeight - list.clientHeight;
      list.scrollTop = Math.min(current.offsetTop, Math.max(list.scrollTop, lowest));
    }
  }

  /** Put `content` at the end of a move's entry. @param {number} turn @param {Child} content */
  mark(turn, content) {
    const entry = this.#entries[turn];
    entry?.querySelector(".move-mark")?.remove();
    entry?.append(h("span", { class: "move-mark" }, content));
  }

  /**
   * Add bots' notes under their moves.
   * @param {{turn: number, text: string, author?: string}[]} notes
   * @param {(text: string, turn: number) => Child} [draw] If it returns nothing, the note is shown as text.
   */
  annotate(notes, draw) {
    for (const { turn, text, author } of notes)
      this.#entries[turn]?.after(
        h(
          "div",
          { class: "note" },
          draw?.(text, turn) || h("q", null, author && `${author}: `, text),
        ),
      );
  }
}
