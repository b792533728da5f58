// Shows the game's own board, on which the user can move either side.

import { fill, h } from "/static/js/dom.js";
import { withErrorToast } from "/static/js/toast.js";
import { endingText } from "/static/js/format.js";
import { readStored, writeStored } from "./storage.js";
import { callApi, config } from "./api.js";

const ANIMATION_STEP_MS = 220;

export class BoardView {
  /** @type {number} */
  near = readStored("near") ?? 0;
  /** @type {string | null} */
  numbering = readStored("numbering") ?? config.numbering;
  /** Resolves when the board has finished animating. */
  animationDone = Promise.resolve();
  #status = h("div", { class: "status", role: "status" });
  #boardArea = h("div");
  element = h("section", { class: "table", "aria-label": "Table" }, this.#status, this.#boardArea);
  #session;
  #boardModule;
  /** @type {HTMLElement[]} */
  #playerLabels = [];
  /** @type {Board | null} */
  #board = null;
  /** @type {Line | null} */
  #line = null;
  #animation = new AbortController();

  /** @param {import("./session.js").AnalysisSession} session @param {BoardModule} boardModule */
  constructor(session, boardModule) {
    this.#session = session;
    this.#boardModule = boardModule;
  }

  /** @returns {Table} */
  get table() {
    return {
      guide: { ...config.guide, labels: config.numberings[this.numbering ?? ""] },
      near: this.near,
      plate: (seat) => this.#playerLabels[seat],
      play: withErrorToast((move) => this.#session.play(move)),
      preview: (moves) =>
        callApi("previews", { record: this.#session.record, moves }).catch(() => []),
    };
  }

  /**
   * The class that gives a seat its colour and shape.
   * @param {number | undefined} seat
   */
  sideOf(seat) {
    return seat === this.near ? "near" : "far";
  }

  /** @param {State} before @param {State} after */
  describe(before, after) {
    return this.#boardModule.describe(before, after, this.table);
  }

  /**
   * Turn the board or change its numbering. The next `show` rebuilds it.
   * @param {{near?: number, numbering?: string}} change
   */
  setLayout(change) {
    Object.assign(this, change);
    writeStored("near", this.near);
    writeStored("numbering", this.numbering);
    this.#board = null;
  }

  /** @param {boolean} isStep Whether to animate the move that led here. */
  show(isStep) {
    this.#animation.abort();
    this.#animation = new AbortController();
    this.animationDone = this.#show(isStep, this.#animation.signal);
  }

  /** @param {boolean} isStep @param {AbortSignal} signal */
  async #show(isStep, signal) {
    const { state, states, turn, line } = this.#session;
    // A board caches by turn number, which is only safe within one line.
    const board = this.#board && (isStep || line === this.#line) ? this.#board : this.#newBoard();
    this.#line = line;
    if (isStep && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      board.show({ ...states[turn - 1], legal: [] });
      await board.animate(state, ANIMATION_STEP_MS, signal);
      if (signal.aborted) return;
    }
    board.show(state);
    const { players, result, to_move } = state;
    this.#playerLabels.forEach((label, seat) =>
      label.classList.toggle("to-move", seat === to_move && !result),
    );
    const mover = [h("b", null, `${players[to_move]}: `), !result && board.prompt(state)];
    fill(this.#status, result ? resultLine(result, players) : h("p", null, mover));
    this.#status.classList.toggle("own", !!result);
  }

  #newBoard() {
    this.#playerLabels = config.guide.sides.map((name, seat) =>
      h(
        "div",
        { class: `player-label ${this.sideOf(seat)}` },
        h("span", { class: "side-mark" }),
        name,
      ),
    );
    this.#board = this.#boardModule.createBoard(this.table);
    fill(this.#boardArea, this.#board.element);
    return this.#board;
  }
}

/** @param {Result} result @param {string[]} players */
const resultLine = (result, players) =>
  h(
    "p",
    { "data-result": result.reason },
    h("b", null, result.winner === null ? "A draw. " : `A win for ${players[result.winner]}. `),
    endingText(result, players, config.guide),
  );
