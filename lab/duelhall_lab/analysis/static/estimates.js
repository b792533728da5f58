// Shows each side's evaluation of the position, under its own parameters.

import { Refusal } from "/static/js/api.js";
import { fill, h } from "/static/js/dom.js";
import { callApi, config } from "./api.js";

const SCORE_FORMAT = new Intl.NumberFormat("en", {
  maximumFractionDigits: 2,
  signDisplay: "exceptZero",
});

/** @param {number} value */
const formatScore = (value) => SCORE_FORMAT.format(value).replace("-", "\u2212");

export class Estimates {
  /**
   * Resolves to the mover's best move, or to null if there is none or the position changed.
   * @type {Promise<string | null>}
   */
  best = Promise.resolve(null);
  /** Settles when both sides have answered. @type {Promise<unknown>} */
  complete = this.best;
  #cards = config.guide.sides.map((name) => h("section", { "aria-label": `Estimate of ${name}` }));
  element = h("div", { class: "estimates" }, this.#cards);
  #session;
  #boardView;
  #panels;
  #requests = new AbortController();

  /**
   * @param {import("./session.js").AnalysisSession} session
   * @param {import("./board-view.js").BoardView} boardView
   * @param {import("./settings-panel.js").SettingsPanel[]} panels
   */
  constructor(session, boardView, panels) {
    this.#session = session;
    this.#boardView = boardView;
    this.#panels = panels;
  }

  /** Cancel the searches and start new ones. They run in turn, so that each has its full time. */
  refresh() {
    this.#requests.abort();
    const { signal } = (this.#requests = new AbortController());
    const { to_move, result } = this.#session.state;
    this.#cards.forEach((_, seat) => this.#draw(seat, null, result ? "The game is over." : null));
    this.best = result ? Promise.resolve(null) : this.#estimate(to_move, signal);
    this.complete = this.best.then((move) => move && this.#estimate(1 - to_move, signal));
  }

  /** @param {number} seat @param {AbortSignal} signal */
  async #estimate(seat, signal) {
    const { record, state } = this.#session;
    try {
      /** @type {Estimate} */
      const estimate = await callApi(
        "estimate",
        { record, seat, judge: this.#panels[seat].settings },
        signal,
      );
      if (signal.aborted) return null;
      const verb = h("small", null, seat === state.to_move ? "Would play" : "Expects");
      this.#draw(seat, estimate, [verb, this.#boardView.describe(state, estimate.after)]);
      return estimate.after.last?.move ?? null;
    } catch (problem) {
      if (!(problem instanceof Refusal)) throw problem;
      const failure = () => h("span", { class: "failure" }, problem.message);
      if (!signal.aborted) this.#cards.forEach((_, each) => this.#draw(each, null, failure()));
      return null;
    }
  }

  /**
   * @param {number} seat
   * @param {Estimate | null} estimate
   * @param {Child} remark Null while the search runs.
   */
  #draw(seat, estimate, remark) {
    const { to_move, result } = this.#session.state;
    const card = this.#cards[seat];
    /** @type {(term: string, kind: string, value: string | null) => Child} */
    const entry = (term, kind, value) =>
      h("div", null, h("dt", null, term), h("dd", { "data-value": kind }, value ?? "–"));
    const searched = estimate && (estimate.forced ?? formatScore(estimate.searched));
    card.className = `estimate ${this.#boardView.sideOf(seat)}`;
    card.ariaBusy = String(!remark);
    fill(
      card,
      h(
        "div",
        { class: `player-label ${seat === to_move && !result ? "to-move" : ""}` },
        h("span", { class: "side-mark" }),
        config.guide.sides[seat],
      ),
      h(
        "dl",
        null,
        entry("Static", "static", estimate && formatScore(estimate.static)),
        entry(estimate ? `Depth ${estimate.depth}` : "Searched", "searched", searched),
      ),
      h("div", { class: "remark" }, remark ?? h("div", { class: "pulse" })),
    );
  }
}
