// The graph of one seat's chance of winning. It is also a slider for the turn on the board.

import { fill, h, setAttribute, svg } from "../dom.js";
import { isNotableLuck, percent } from "./marks.js";

/** @typedef {import("./fetch.js").ReviewedMove} ReviewedMove */

// A long match would have more dots than room.
const MAX_DOTS = 24;

export class ChanceGraph {
  #plot = h("div", { class: "plot" });
  #cursor = h("div", { class: "cursor" });
  element = h(
    "div",
    { class: "chance-graph", role: "slider", tabindex: 0, "aria-valuemin": 0 },
    h("div", { class: "graph-area" }, this.#plot, this.#cursor),
  );
  /** @type {number[]} */
  #chances = [];
  /** The turns that follow a marked move. @type {number[]} */
  #stops = [];
  #turn = 0;
  #goTo;

  /** @param {(turn: number) => void} goTo */
  constructor(goTo) {
    this.#goTo = goTo;
    const { element } = this;
    element.onpointerdown = (event) => {
      element.setPointerCapture(event.pointerId);
      this.#follow(event);
    };
    element.onpointermove = (event) =>
      element.hasPointerCapture(event.pointerId) && this.#follow(event);
    element.onkeydown = (event) => this.#onKey(event);
  }

  get #last() {
    return this.#chances.length - 1;
  }

  /** @param {number[]} chances By turn. @param {ReviewedMove[]} moves The seat's. @param {string} label */
  draw(chances, moves, label) {
    this.#chances = chances;
    const x = (/** @type {number} */ turn) => (100 * turn) / Math.max(1, this.#last);
    const y = (/** @type {number} */ turn) => 100 * (1 - chances[turn]);
    const line = chances.map((_, turn) => `${x(turn)},${y(turn)}`).join(" ");
    /** @type {(turn: number, kind: string) => HTMLElement} */
    const dot = (turn, kind) =>
      h("span", { class: `dot ${kind}`, "--x": `${x(turn)}%`, "--y": `${y(turn)}%` });
    // Luck shows when the seat next moves.
    const luck = moves.flatMap((move, at) =>
      isNotableLuck(move) ? [{ size: Math.abs(move.luck), turn: moves[at + 1]?.turn }] : [],
    );
    const errors = moves.filter((move) => move.verdict && move.turn < this.#last);
    errors.sort((one, other) => other.loss - one.loss);
    luck.sort((one, other) => other.size - one.size);
    fill(
      this.#plot,
      svg(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
        svg("polygon", { points: `0,100 ${line} 100,100` }),
        svg("line", { x1: 0, x2: 100, y1: 50, y2: 50 }),
        svg("polyline", { points: line }),
      ),
      luck.slice(0, MAX_DOTS / 4).map(({ turn }) => dot(turn ?? this.#last, "lucky")),
      errors.slice(0, MAX_DOTS).map((move) => dot(move.turn + 1, String(move.verdict))),
    );
    this.#stops = errors.map((move) => move.turn + 1).sort((one, other) => one - other);
    setAttribute(this.element, "aria-label", label);
    setAttribute(this.element, "aria-valuemax", this.#last);
  }

  /** Move the cursor. @param {number} turn */
  show(turn) {
    this.#turn = turn;
    const place = turn ? `After move ${turn}` : "Before move 1";
    this.#cursor.style.left = `${(100 * turn) / Math.max(1, this.#last)}%`;
    setAttribute(this.element, "aria-valuenow", turn);
    setAttribute(this.element, "aria-valuetext", `${place}: ${percent(this.#chances[turn])}`);
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    const { left, width } = this.#plot.getBoundingClientRect();
    this.#choose(Math.round(((event.clientX - left) / width) * this.#last));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const turn = this.#turn;
    const wanted = {
      ArrowLeft: turn - 1,
      ArrowDown: turn - 1,
      ArrowRight: turn + 1,
      ArrowUp: turn + 1,
      PageUp: this.#stops.find((stop) => stop > turn) ?? this.#last,
      PageDown: this.#stops.filter((stop) => stop < turn).pop() ?? 0,
      Home: 0,
      End: this.#last,
    }[event.key];
    if (wanted === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#choose(wanted);
  }

  /** @param {number} turn */
  #choose(turn) {
    const within = Math.min(this.#last, Math.max(0, turn));
    if (within !== this.#turn) this.#goTo(within);
  }
}
