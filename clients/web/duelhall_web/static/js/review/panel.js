// The review of a finished match, beside its board.

import { Refusal } from "../api.js";
import { button } from "../controls.js";
import { fill, h, loadStylesheet } from "../dom.js";
import { importOrReload } from "../retry.js";
import { sideOf } from "../sides.js";
import { chancesOf, hasLuck, isPlayedOut } from "./chances.js";
import { commentOn } from "./comment.js";
import { fetchReview } from "./fetch.js";
import { ChanceGraph } from "./graph.js";
import { moveMarks, percent } from "./marks.js";
import { playerTable, worstMoves } from "./players.js";

/** @typedef {import("./fetch.js").ReviewedMove} ReviewedMove */

await loadStylesheet(new URL("../../css/review.css", import.meta.url).href);

/** Return the panel at once. It fills when the review has been worked out. @param {MatchView} view */
export function reviewPanel(view) {
  const panel = h("section", { class: "review", "aria-label": "Review", tabindex: -1 });
  async function load() {
    const status = h("p", { role: "status" }, "Asking for the review…");
    const bar = h("progress", { "aria-label": "The review's progress" });
    fill(panel, status, bar);
    /** @param {import("./fetch.js").Progress} progress */
    function onProgress({ ahead, done }) {
      const text = ahead ? `Waiting for other reviews: ${ahead} to go.` : "Judging every move…";
      if (status.textContent !== text) fill(status, text);
      if (done) bar.value = done;
    }
    try {
      const review = await fetchReview(view.id, onProgress, view.signal);
      if (!review) return;
      if (!review.turns.length)
        return void fill(panel, fill(status, "This match has no moves to review."));
      const display = new ReviewDisplay(view, review);
      fill(panel, display.elements);
      if (panel.contains(document.activeElement))
        display.graph.element.focus({ preventScroll: true });
    } catch (problem) {
      if (!(problem instanceof Refusal)) throw problem;
      const mayPass = ["unavailable", "rate_limited"].includes(problem.code);
      const again = mayPass && button("Try again", () => (panel.focus(), load()));
      fill(panel, h("p", { class: "failure", role: "alert" }, problem.message), again);
    }
  }
  load();
  return panel;
}

/** Keeps the graph, the comment and the suggested move in step with the board. */
class ReviewDisplay {
  #view;
  #review;
  /** @type {ReviewedMove[][]} */
  #steps;
  #seat;
  /** @type {number[]} */
  #chances = [];
  /** The move whose better alternative is on the board. @type {ReviewedMove | null} */
  #examined = null;
  /** What the comment was last drawn for. */
  #drawn = "";

  graph = new ChanceGraph((turn) => this.#view.goTo(turn));
  #caption = h("figcaption");
  #figure = h("figure", null, this.#caption, this.graph.element);
  #worst = h("div", {
    class: "worst-moves",
    role: "group",
    "aria-label": "The moves that lost most",
  });
  #comment = h("div", { class: "comment", role: "status" });
  #better = button("Better move", () => this.#toggleBetterMove(), { "aria-pressed": false });
  #playOn = button("Play on from here", async () => {
    const { openPlayOn } = await importOrReload(import("./play-on.js"));
    await openPlayOn(this.#view, hasLuck(this.#review.turns));
  });

  /** @param {MatchView} view @param {import("./fetch.js").Review} review */
  constructor(view, review) {
    this.#view = view;
    this.#review = review;
    this.#seat = view.table.near;
    this.#steps = view.states.map(() => []);
    for (const move of review.turns) this.#steps[move.turn].push(move);
    this.elements = [
      this.#figure,
      playerTable(view, review.turns, (seat) => this.#chooseSeat(seat)),
      this.#worst,
      this.#comment,
      h("div", { class: "review-actions" }, this.#better, this.#playOn),
    ];
    this.#chooseSeat(this.#seat);
    view.onShow(() => this.#update());
  }

  get #last() {
    return this.#view.states[this.#view.states.length - 1];
  }

  /** What the graph measures. With several rivals, it is the share of them that one may beat. */
  get #measure() {
    const name = this.#last.players[this.#seat];
    const whose = this.#seat === this.#last.seat ? "Your" : `${name}'s`;
    const what = this.#last.players.length > 2 ? "chance against a rival" : "chance of winning";
    return `${whose} ${what}`;
  }

  /** The move that the comment is about: the examined one, or the last before the board's turn. */
  get #subject() {
    return this.#examined ?? this.#moveAt(this.#view.shown - 1);
  }

  /** Return a turn's move. Of several made at once, it is the chosen seat's. @param {number} turn */
  #moveAt(turn) {
    const moves = this.#steps[turn] ?? [];
    return moves.length > 1 ? moves.find((move) => move.seat === this.#seat) : moves.at(0);
  }

  /** @param {number} seat */
  #chooseSeat(seat) {
    const moves = this.#review.turns.filter((move) => move.seat === seat);
    this.#seat = seat;
    this.#chances = chancesOf(this.#steps, seat, this.#last);
    this.#figure.className = sideOf(seat, this.#view.table.near);
    this.graph.draw(this.#chances, moves, this.#measure);
    fill(
      this.#worst,
      worstMoves(moves, (move) => this.#examine(move)),
    );
    for (const turn of this.#steps.keys()) {
      const move = this.#moveAt(turn);
      this.#view.markMove(turn, move && moveMarks(move));
    }
    this.#update();
  }

  /** Go to the position before a move, and show the better one there. @param {ReviewedMove} move */
  #examine(move) {
    const { turn, seat, best } = move;
    this.#view.goTo(turn);
    this.#examined = move;
    this.#view.suggest(best ? { turn, seat, move: best } : null);
    this.#view.redraw();
    this.#view.element.scrollIntoView({ block: "nearest" });
  }

  #toggleBetterMove() {
    const move = this.#subject;
    if (this.#examined) this.#view.goTo(this.#examined.turn + 1);
    else if (move?.best && move.loss) this.#examine(move);
  }

  #update() {
    const view = this.#view;
    const { shown } = view;
    if (this.#examined && this.#examined.turn !== shown) {
      this.#examined = null;
      view.suggest(null);
    }
    const move = this.#subject;
    const drawn = [shown, this.#seat, move?.turn, move?.seat].join();
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.graph.show(shown);
    const about = !this.#review.calibrated && "about ";
    fill(
      this.#caption,
      h("span", null, this.#measure),
      h("b", null, about, percent(this.#chances[shown])),
    );
    const start = h(
      "p",
      { class: "muted" },
      "Step through the match, or choose a point on the graph.",
    );
    fill(this.#comment, move ? commentOn(move, view) : start);
    this.#better.ariaPressed = String(!!this.#examined);
    this.#better.disabled = !(this.#examined || (move?.best && move.loss));
    this.#playOn.disabled = shown === this.#last.turn && isPlayedOut(this.#last);
  }
}
