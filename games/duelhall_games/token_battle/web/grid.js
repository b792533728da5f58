// Token Battle's 36 cells. It draws their tokens, overlays a preview and animates a move.

import { fill, h, setAttribute, sleep, srOnly, svg } from "/static/js/dom.js";
import { addRovingTabindex } from "/static/js/roving-tabindex.js";
import { addTooltip, titledTooltip } from "/static/js/tooltip.js";
import { formatSigned } from "/static/js/format.js";
import { cardArt, kindText, placeOf, tokenArt } from "./art.js";

/** @typedef {import("./art.js").Token} Token @typedef {Record<string, Token | null>} Tokens */

// Events that the server lists in a row and that happen at one moment share a step.
/** @type {Record<string, string>} */
const STEPS = {
  place: "place",
  remove: "remove",
  score: "score",
  shot: "aim",
  burn: "aim",
  repel: "aim",
};
const OFF_THE_GRID = ["again", "extra_turn", "withdraw"];

/**
 * Return the tokens after these events. The events say what goes where, so no rule is needed.
 * @param {Tokens} tokens @param {GameEvent[]} events
 */
function applyEvents(tokens, events) {
  const next = { ...tokens };
  for (const event of events) {
    if ("token" in event) next[event.cell] = event.token;
    if (event.type === "shift") {
      if (event.to) next[event.to] = next[event.from];
      next[event.from] = null;
    }
  }
  return next;
}

export class Grid {
  /** @type {Map<string, HTMLButtonElement>} */
  cells = new Map();
  /** @type {Tokens} */
  #tokens = {};
  #lines = svg("svg", { class: "tb-lines", viewBox: "0 0 60 60", "aria-hidden": true });
  #table;
  /** @type {string[]} */
  #players = [];
  /** The token that is being sent. @type {{cell: string, token: Token} | null} */
  #pending = null;
  /** The suggested move, whose card may be hidden. @type {{cell: string, card?: string} | null} */
  #suggestion = null;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    /** @type {string[]} */
    const names = table.guide.cells.toSorted(
      (/** @type {string} */ a, /** @type {string} */ b) => +b[1] - +a[1],
    );
    for (const name of names) {
      const cell = h("button", { type: "button", class: "tb-cell", "data-cell": name });
      addTooltip(cell, () => this.#tooltipFor(name));
      this.cells.set(name, cell);
    }
    addRovingTabindex([...this.cells.values()], 6);
    this.element = h(
      "div",
      { class: "tb-grid", role: "group", "aria-label": "Board" },
      [...this.cells.values()],
      this.#lines,
    );
  }

  /** Focus the cell that had the focus last. */
  focus() {
    [...this.cells.values()].find((cell) => cell.tabIndex === 0)?.focus();
  }

  /** @param {State} state @param {string | undefined} marked */
  show(state, marked) {
    this.#players = state.players;
    this.#tokens = state.view.board;
    this.cells.forEach((cell, name) => cell.classList.toggle("marked", name === marked));
    this.preview([]);
  }

  /** @param {{cell: string, token: Token} | null} pending */
  showPending(pending) {
    const cells = [this.#pending?.cell, pending?.cell];
    this.#pending = pending;
    this.#redraw(cells);
  }

  /** @param {{cell: string, card?: string} | null} suggestion */
  suggest(suggestion) {
    const cells = [this.#suggestion?.cell, suggestion?.cell];
    this.#suggestion = suggestion;
    this.#redraw(cells);
  }

  /** Draw these cells again, unless a preview covers them. @param {(string | undefined)[]} names */
  #redraw(names) {
    for (const [name, cell] of this.cells) {
      cell.classList.toggle("suggested", name === this.#suggestion?.cell);
      if (names.includes(name) && !cell.dataset.effect) this.#draw(name, this.#tokens[name]);
    }
  }

  /**
   * Lays a move's events over the board, or clears them.
   * @param {GameEvent[]} events
   */
  preview(events) {
    const tokens = applyEvents(this.#tokens, events);
    const scoring = events.findIndex((event) => event.type === "score");
    const byAbility = events.slice(1, scoring).filter((event) => event.type !== "blocked");
    const touched = new Set(byAbility.map((event) => event.cell ?? event.from));
    const area = events[0]?.area ?? [];
    for (const [name, cell] of this.cells) {
      const [before, after] = [this.#tokens[name], tokens[name]];
      const gain = before && after && after.value - before.value;
      const effect = !before
        ? after && "arrives"
        : !after
          ? "leaves"
          : before !== after && "changes";
      const isSpared = before && !touched.has(name) && !effect;
      setAttribute(cell, "data-area", area.includes(name) && (isSpared ? "spared" : "reached"));
      setAttribute(cell, "data-effect", effect || null);
      this.#draw(name, after ?? before);
      if (gain) cell.append(h("span", { class: "tb-badge" }, formatSigned(gain)));
      if (
        effect === "leaves" &&
        !events.some((event) => event.type === "shift" && event.from === name && event.to)
      ) {
        cell.append(h("span", { class: "tb-badge" }, "✕"));
      }
    }
    this.#drawLines(events);
  }

  /**
   * @param {GameEvent[]} events
   * @param {number} stepMs
   * @param {AbortSignal} signal
   * @param {(event: GameEvent) => void} onScore
   */
  async animate(events, stepMs, signal, onScore) {
    this.suggest(null);
    this.preview([]);
    const stepOf = (/** @type {GameEvent} */ event) => STEPS[event.type] ?? "change";
    const left = events.filter((event) => !OFF_THE_GRID.includes(event.type));
    while (left.length && !signal.aborted) {
      const size = left.findIndex((event) => stepOf(event) !== stepOf(left[0]));
      const step = left.splice(0, size < 0 ? left.length : size);
      this.#drawLines(step.filter((event) => stepOf(event) === "aim"));
      for (const event of step)
        event.type === "score" ? onScore(event) : this.#animateEvent(event, stepMs);
      await sleep(stepMs, signal);
      if (signal.aborted) return;
      this.#tokens = applyEvents(this.#tokens, step);
      this.#pending = null;
      for (const name of this.cells.keys()) this.#draw(name, this.#tokens[name]);
    }
  }

  /** @param {GameEvent} event @param {number} stepMs */
  #animateEvent(event, stepMs) {
    const name = event.cell ?? event.from;
    const cell = /** @type {HTMLElement} */ (this.cells.get(name));
    const run = (/** @type {PropertyIndexedKeyframes} */ frames) =>
      cell.firstElementChild?.animate(frames, {
        duration: stepMs,
        easing: "ease-out",
        fill: "forwards",
      });
    if (event.type === "damage") {
      run(
        event.token
          ? { translate: ["0", "-8%", "8%", "0"] }
          : { scale: ["1", "0.2"], opacity: [1, 0] },
      );
      cell.append(h("span", { class: "tb-badge" }, formatSigned(-event.amount)));
    } else if (event.token) {
      this.#draw(name, event.token);
      const arrives = event.type === "place" || event.type === "spawn";
      if (name !== this.#pending?.cell)
        run({ scale: arrives ? ["0.2", "1.1", "1"] : ["1", "1.3", "1"] });
      for (const reached of event.area ?? [])
        setAttribute(/** @type {Element} */ (this.cells.get(reached)), "data-area", "reached");
    } else if (event.type === "remove" || (event.type === "shift" && !event.to)) {
      run({ scale: ["1", "0.2"], rotate: ["0deg", "120deg"], opacity: [1, 0] });
    } else if (event.type === "shift" || event.type === "blocked") {
      const [from, to] = [placeOf(event.from), placeOf(event.to)];
      const way = (/** @type {number} */ percent) =>
        `${percent * (to[0] - from[0])}% ${percent * (to[1] - from[1])}%`;
      run({ translate: event.type === "shift" ? [way(0), way(100)] : [way(0), way(15), way(0)] });
    } else {
      run({ scale: ["1", "1.15", "1"] });
    }
  }

  /** @param {GameEvent[]} events */
  #drawLines(events) {
    const centre = (/** @type {string} */ cell) => placeOf(cell).map((place) => 10 * place + 5);
    const lines = events.filter(({ type, to }) => to && (type === "shot" || type === "shift"));
    fill(
      this.#lines,
      lines.map(({ type, from, to }) => {
        const [[x1, y1], [x2, y2]] = [centre(from), centre(to)];
        const length = Math.hypot(x2 - x1, y2 - y1);
        const transform = `translate(${x1} ${y1}) rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`;
        return svg("path", {
          class: type,
          transform,
          d: `M3 0H${length - 3}m-1.4-1.2l1.4 1.2-1.4 1.2`,
        });
      }),
    );
  }

  /** @param {string} name @param {Tokens[string] | undefined} token */
  #draw(name, token) {
    const cell = /** @type {HTMLElement} */ (this.cells.get(name));
    const real = this.#tokens[name];
    const label = real
      ? `${name}: ${this.#players[real.owner]}'s ${real.kind} ${real.value}`
      : `${name}: empty`;
    const { guide, near } = this.#table;
    const early = !token && name === this.#pending?.cell && tokenArt(this.#pending.token, near);
    if (early) early.classList.add("pending");
    const card = name === this.#suggestion?.cell && this.#suggestion.card;
    fill(
      cell,
      token ? tokenArt(token, near) : early || (card && cardArt(card, guide)),
      srOnly(label),
    );
  }

  /** @param {string} name */
  #tooltipFor(name) {
    const token = this.#tokens[name];
    if (!token) return token;
    const { guide } = this.#table;
    const title = `${this.#players[token.owner]}'s ${guide.kinds[token.kind].name} ${token.value}`;
    return titledTooltip(title, kindText(token, guide));
  }
}
