// Lets the search make moves, either one at a time or continuously.

import { button, field, PRIMARY, select } from "/static/js/controls.js";
import { fill, h, icon, sleep } from "/static/js/dom.js";
import { withErrorToast } from "/static/js/toast.js";
import { TOOLS } from "./icons.js";
import { config } from "./api.js";

export class Autoplay {
  #isOn = false;
  #waiting = new AbortController();
  #toggle = button(null, () => this.setEnabled(!this.#isOn), PRIMARY);
  #seats = select([["", "Both sides"], ...config.guide.sides.map(seatChoice)], "", () =>
    this.schedule(),
  );
  #pause = h("input", { type: "range", min: 0, max: 5, step: 0.1, value: 0.6 });
  #session;
  #boardView;
  #estimates;

  /**
   * @param {import("./session.js").AnalysisSession} session
   * @param {import("./board-view.js").BoardView} boardView
   * @param {import("./estimates.js").Estimates} estimates
   */
  constructor(session, boardView, estimates) {
    this.#session = session;
    this.#boardView = boardView;
    this.#estimates = estimates;
    const length = h("span", { "aria-hidden": true });
    const showLength = () => fill(length, `${this.#pause.value} s`);
    this.#pause.oninput = showLength;
    this.#pause.onchange = () => this.schedule();
    this.step = button("Play best move", () => this.#playBest());
    this.element = h(
      "div",
      { class: "autoplay" },
      this.step,
      this.#toggle,
      field("Autoplay moves", this.#seats),
      field(["Pause", length], this.#pause),
    );
    showLength();
    this.setEnabled(false);
  }

  /** @param {boolean} isOn */
  setEnabled(isOn) {
    this.#isOn = isOn;
    fill(this.#toggle, isOn ? [icon(TOOLS.stop), "Stop"] : [icon(TOOLS.play), "Autoplay"]);
    this.schedule();
  }

  /** Cancel the move that was about to be made, and schedule the next if one is due. */
  schedule = withErrorToast(async () => {
    this.#waiting.abort();
    const { signal } = (this.#waiting = new AbortController());
    const { result, to_move } = this.#session.state;
    this.step.disabled = this.#toggle.disabled = !!result;
    if (!this.#isOn) return;
    if (result) return this.setEnabled(false);
    if (this.#seats.value && +this.#seats.value !== to_move) return;
    const { best, complete } = this.#estimates;
    const [move] = await Promise.all([best, complete, this.#boardView.animationDone]);
    await sleep(1000 * this.#pause.valueAsNumber, signal);
    if (signal.aborted) return;
    await (move ? this.#session.play(move) : this.setEnabled(false));
  });

  async #playBest() {
    const { state } = this.#session;
    let best, move;
    // A change of parameters meanwhile starts the search again.
    do move = await (best = this.#estimates.best);
    while (best !== this.#estimates.best && state === this.#session.state);
    if (move && state === this.#session.state) await this.#session.play(move);
  }
}

/** @param {string} name @param {number} seat @returns {[string, string]} */
const seatChoice = (name, seat) => [String(seat), `${name} only`];
