// The current line's move list, and the controls for choosing a turn or another line.

import { iconButton, select } from "/static/js/controls.js";
import { fill, h, shouldIgnoreKey, fillKeepingFocus } from "/static/js/dom.js";
import { MoveList } from "/static/js/match/move-list.js";
import { withErrorToast } from "/static/js/toast.js";

export class History {
  #lines = h("div");
  #listArea = h("div", { class: "move-area" });
  element = h(
    "section",
    { class: "history", "aria-label": "History" },
    this.#lines,
    this.#listArea,
  );
  /** @type {MoveList | null} */
  #moves = null;
  /** @type {Line | null} */
  #line = null;
  #session;
  #boardView;
  #goTo;

  /**
   * @param {import("./session.js").AnalysisSession} session
   * @param {import("./board-view.js").BoardView} boardView
   * @param {() => void} onBrowse
   */
  constructor(session, boardView, onBrowse) {
    this.#session = session;
    this.#boardView = boardView;
    this.#goTo = (/** @type {number} */ turn) => (onBrowse(), session.goTo(turn));

    /** @type {[Parameters<typeof iconButton>[0], string, string, () => void][]} */
    const steps = [
      ["first", "To the start", "Home", () => this.#goTo(0)],
      ["back", "One move back", "ArrowLeft", () => this.#goTo(session.turn - 1)],
      ["forward", "One move on", "ArrowRight", () => this.#goTo(session.turn + 1)],
      ["last", "To the latest move", "End", () => this.#goTo(Infinity)],
    ];
    this.steps = steps.map(([name, label, , action]) => iconButton(name, label, action));
    addEventListener("keydown", (event) => {
      const step = steps.find(([, , key]) => key === event.key);
      if (step && !shouldIgnoreKey(event)) (event.preventDefault(), step[3]());
    });
  }

  /** @param {boolean} redescribe Whether to rewrite the existing entries, as after a change of numbering. */
  show(redescribe = false) {
    const { line, states, turn } = this.#session;
    if (redescribe || !this.#moves || line !== this.#line) {
      this.#line = line;
      this.#moves = new MoveList(
        (at) => this.#boardView.describe(this.#session.states[at], this.#session.states[at + 1]),
        (at) => this.#goTo(at + 1),
      );
      fill(this.#listArea, this.#moves.element);
      this.#showLines();
    }
    this.#moves.update(states, states.length - 1, this.#boardView.near, turn ? turn - 1 : null);
  }

  #showLines() {
    const { lines, line } = this.#session;
    const choice = select(
      lines.map(({ name }, index) => [String(index), name]),
      String(lines.indexOf(line)),
      withErrorToast((index) => this.#session.choose(lines[+index])),
    );
    choice.ariaLabel = "Game or branch";
    choice.dataset.key = "line";
    fillKeepingFocus(this.#lines, choice);
  }
}
