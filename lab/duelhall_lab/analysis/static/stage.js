// The game's own board, on which either side can be moved.

import { fill, h } from "/static/js/dom.js";
import { attempt } from "/static/js/toast.js";
import { endingText } from "/static/js/words.js";
import { recall, remember } from "./memory.js";
import { ask, welcome } from "./server.js";

const BEAT_MS = 220;

export class Stage {
  /** @type {number} */
  near = recall("near") ?? 0;
  /** @type {string | null} */
  numbering = recall("numbering") ?? welcome.numbering;
  /** Settles when the board is at rest. */
  resting = Promise.resolve();
  #status = h("div", { class: "status", role: "status" });
  #place = h("div");
  element = h("section", { class: "table", "aria-label": "Table" }, this.#status, this.#place);
  #study;
  #drawing;
  /** @type {HTMLElement[]} */
  #plates = [];
  /** @type {Board | null} */
  #board = null;
  /** @type {Line | null} */
  #line = null;
  #animation = new AbortController();

  /** @param {import("./study.js").Study} study @param {BoardModule} drawing */
  constructor(study, drawing) {
    this.#study = study;
    this.#drawing = drawing;
  }

  /** @returns {Table} */
  get table() {
    return {
      guide: { ...welcome.guide, labels: welcome.numberings[this.numbering ?? ""] },
      near: this.near,
      plate: (seat) => this.#plates[seat],
      play: attempt((move) => this.#study.play(move)),
      preview: (moves) => ask("previews", { record: this.#study.record, moves }).catch(() => []),
    };
  }

  /** The class that gives a seat its colour and shape. @param {number | undefined} seat */
  sideOf(seat) {
    return seat === this.near ? "near" : "far";
  }

  /** @param {State} before @param {State} after */
  describe(before, after) {
    return this.#drawing.describe(before, after, this.table);
  }

  /** @param {{near?: number, numbering?: string}} change */
  arrange(change) {
    Object.assign(this, change);
    remember("near", this.near);
    remember("numbering", this.numbering);
    this.#board = null;
  }

  /** @param {boolean} isStep Whether to animate the move that led here. */
  show(isStep) {
    this.#animation.abort();
    this.#animation = new AbortController();
    this.resting = this.#show(isStep, this.#animation.signal);
  }

  /** @param {boolean} isStep @param {AbortSignal} signal */
  async #show(isStep, signal) {
    const { state, states, turn, line } = this.#study;
    // A board takes one turn's state to be the same for ever, which holds only along one line.
    const board = this.#board && (isStep || line === this.#line) ? this.#board : this.#newBoard();
    this.#line = line;
    if (isStep && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      board.show({ ...states[turn - 1], legal: [] });
      await board.animate(state, BEAT_MS, signal);
      if (signal.aborted) return;
    }
    board.show(state);
    const { players, result, to_move } = state;
    this.#plates.forEach((plate, seat) =>
      plate.classList.toggle("to-move", seat === to_move && !result),
    );
    const mover = [h("b", null, `${players[to_move]}: `), !result && board.prompt(state)];
    fill(this.#status, result ? outcome(result, players) : h("p", null, mover));
    this.#status.classList.toggle("own", !!result);
  }

  #newBoard() {
    this.#plates = welcome.guide.sides.map((name, seat) =>
      h("div", { class: `plate ${this.sideOf(seat)}` }, h("span", { class: "side-mark" }), name),
    );
    this.#board = this.#drawing.createBoard(this.table);
    fill(this.#place, this.#board.element);
    return this.#board;
  }
}

/** @param {Result} result @param {string[]} players */
const outcome = (result, players) =>
  h(
    "p",
    { "data-result": result.reason },
    h("b", null, result.winner === null ? "A draw. " : `A win for ${players[result.winner]}. `),
    endingText(result, players, welcome.guide),
  );
