// The board of a game that brings none: its view as text, and a button for each legal move.

import { isRepeat } from "../move-input.js";
import { fill, h, srOnly } from "../dom.js";
import { movesOf, stepText } from "./steps.js";

export const stylesheet = "/static/css/plain-board.css";

// With more moves than this, a field narrows them down.
const MAX_UNFILTERED = 24;
// A game may have thousands of moves, and nobody looks through more than this.
const MAX_BUTTONS = 400;

const NOTHING_TO_SEE = "This game keeps secrets, so only its players see it while it runs.";

/** @type {NonNullable<BoardModule["nameMove"]>} */
export const nameMove = (move, state) => labelOf(move, state) ?? move;

/** @param {string | null} move @param {State} state */
const labelOf = (move, { legal, labels }) => (move === null ? null : labels?.[legal.indexOf(move)]);

/** The buttons of the legal moves, and the field that narrows them down. */
class MoveChooser {
  #filter = h("input", {
    type: "search",
    autocapitalize: "none",
    spellcheck: "false",
    oninput: () => this.#drawButtons(),
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      event.key === "Enter" && this.#leaveField(event),
  });
  #field = h(
    "label",
    { class: "field", hidden: true },
    h("span", null, "Find a move"),
    this.#filter,
  );
  #buttons = h("div", { class: "row plain-moves" });
  #count = h("p", { class: "muted", role: "status" });
  element = h(
    "div",
    { class: "stack plain-chooser", role: "group", "aria-label": "Your moves", tabindex: -1 },
    this.#field,
    this.#buttons,
    this.#count,
  );
  /** @type {{move: string, label: string}[]} */
  #choices = [];
  #shownKey = "";
  /** The words for the moves that were last on offer. @type {Map<string, string>} */
  #labels = new Map();
  /** @type {string | null} */
  #suggested = null;
  #play;

  /** @param {(move: string) => void} play */
  constructor(play) {
    this.#play = play;
  }

  /**
   * Offer a state's moves. Another state of the same turn leaves the text and the focus alone.
   * @param {State} state
   */
  show({ turn, legal, labels }) {
    const key = JSON.stringify([turn, legal]);
    if (key === this.#shownKey) return;
    this.#shownKey = key;
    // The focused control is about to go, and Tab should then lead to the next moves.
    if (this.element.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    this.#choices = legal.map((move, index) => ({ move, label: labels?.[index] ?? move }));
    if (legal.length) this.#labels = new Map(this.#choices.map((it) => [it.move, it.label]));
    this.#field.hidden = legal.length <= MAX_UNFILTERED;
    this.#filter.value = "";
    this.#drawButtons();
  }

  /** Show the move that has been made, in place of the choices. @param {string | null} move */
  showPending(move) {
    this.#buttons.querySelector(".pending")?.remove();
    if (move === null) return;
    const label = this.#labels.get(move) ?? move;
    this.#buttons.append(h("span", { class: "button pending" }, srOnly("Your move:"), label));
  }

  /** Mark a move's button, and bring it into view. @param {string | null} move */
  suggest(move) {
    if (move === this.#suggested) return;
    this.#suggested = move;
    if (!this.#choices.length) return;
    this.#filter.value = "";
    this.#drawButtons();
    this.#buttons.querySelector(".suggested")?.scrollIntoView({ block: "nearest" });
  }

  /** Go to the first move that fits, which a second Enter plays. @param {KeyboardEvent} event */
  #leaveField(event) {
    event.preventDefault();
    this.#buttons.querySelector("button")?.focus();
  }

  #drawButtons() {
    const wanted = this.#filter.value.trim().toLowerCase();
    const words = wanted.split(/\s+/);
    const isExact = (/** @type {{label: string}} */ { label }) => +(label.toLowerCase() === wanted);
    const found = this.#choices
      .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
      .sort((one, other) => isExact(other) - isExact(one));
    const listed = found.filter(({ move }, at) => at < MAX_BUTTONS || move === this.#suggested);
    const buttons = listed.map(({ move, label }) => {
      const onclick = (/** @type {MouseEvent} */ click) => isRepeat(click) || this.#play(move);
      const classes = move === this.#suggested ? "button suggested" : "button";
      return h("button", { type: "button", class: classes, "data-move": move, onclick }, label);
    });
    fill(this.#buttons, buttons);
    const total = this.#choices.length;
    const advice = found.length > buttons.length ? " Type to find the others." : "";
    fill(
      this.#count,
      buttons.length < total && `Showing ${buttons.length} of ${total} moves.${advice}`,
    );
  }
}

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const seats = h("div", { class: "plain-seats" });
  const position = h("pre", {
    class: "panel",
    role: "region",
    "aria-label": "Position",
    tabindex: 0,
  });
  const chooser = new MoveChooser((move) => table.play(move));
  /** What is said beside each seat's name. @type {HTMLElement[]} */
  const remarks = [];
  /** The seats that were awaited when the turn was first shown. */
  let step = { turn: -1, movers: /** @type {number[]} */ ([]) };

  /** @param {State} state @param {number} seat */
  function remark({ movers, out, result, info }, seat) {
    if (result) return info?.returns && `return ${+info.returns[seat].toFixed(3)}`;
    if (movers.includes(seat)) return "to move";
    return step.movers.includes(seat) && !out?.some((each) => each.seat === seat) && "has moved";
  }

  /** @param {State} state */
  function drawPosition({ view, seat }) {
    const isText = typeof view?.observation === "string";
    const text = isText ? view.observation.trimEnd() : JSON.stringify(view, null, 2);
    const shown = text || (seat === null ? NOTHING_TO_SEE : "There is nothing to see yet.");
    if (position.textContent !== shown) fill(position, shown);
    // Several lines may be a drawing, which wrapping would break.
    position.classList.toggle("drawing", isText && text.includes("\n"));
  }

  return {
    element: h("div", { class: "stack plain-board" }, seats, position, chooser.element),
    show(state) {
      if (state.turn !== step.turn) step = { turn: state.turn, movers: state.movers };
      for (const seat of state.players.keys()) {
        if (!remarks[seat])
          seats.append(h("div", null, table.plate(seat), (remarks[seat] = h("small"))));
        fill(remarks[seat], remark(state, seat));
      }
      drawPosition(state);
      chooser.show(state);
    },
    showPending: (move) => chooser.showPending(move),
    suggest: (move) => chooser.suggest(move),
    animate: async () => {},
    prompt: () => "Choose a move.",
  };
}

/** @type {BoardModule["describe"]} */
export function describe(before, after) {
  const labelled = (after.last?.events ?? []).filter(({ label }) => typeof label === "string");
  const text = stepText(
    after,
    ({ seat, move }) =>
      labelled.find((event) => event.type === "move" && event.seat === seat)?.label ??
      (seat === before.seat ? labelOf(move, before) : null),
  );
  const luck = labelled.filter(({ type }) => type === "chance").map(({ label }) => label);
  const [first, ...others] = movesOf(after);
  const mover = first && !others.length && srOnly(`${after.players[first.seat]}:`);
  return h(
    "span",
    null,
    mover,
    text,
    luck.length > 0 && h("small", null, ` then ${luck.join(", ")}`),
  );
}
