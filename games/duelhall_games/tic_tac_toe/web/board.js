// The tic-tac-toe board. It holds no rules: legal moves and the winning line come from the server.

import { PreviewTarget, tapAgainHint } from "/static/js/move-input.js";
import { fill, h, setAttribute, sleep, srOnly, svg } from "/static/js/dom.js";
import { emptyGrid, markArt, NAMES } from "./art.js";

export { stylesheet } from "./cover.js";

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const { guide, near } = table;
  /** @type {State} */
  let state;
  /** The viewer's move, drawn as made while the server has not answered. @type {string | null} */
  let pending = null;

  const { grid, cells } = emptyGrid(guide);
  const previewed = new PreviewTarget(drawPreview);
  const line = svg("svg", { class: "ttt-line", viewBox: "0 0 3 3", "aria-hidden": true });
  const players = [0, 1].map(() => h("div", { class: "ttt-player" }));
  const hint = h("p", { class: "ttt-hint muted", "aria-live": "polite" });
  grid.append(line);
  const element = h(
    "div",
    { class: "ttt", "data-near": guide.marks[near] },
    players[1 - near],
    grid,
    players[near],
    hint,
  );

  for (const [name, cell] of cells)
    previewed.attach(cell, name, () => state.legal.includes(name) && table.play(name));

  /** @param {string} name @param {string | undefined} mark */
  function drawCell(name, mark) {
    const cell = /** @type {HTMLElement} */ (cells.get(name));
    const label = `${name}: ${mark ? NAMES[mark] : "empty"}`;
    // An empty cell holds the mark that it would get, hidden until it is previewed.
    const shown = mark ?? (state.legal.includes(name) && guide.marks[state.to_move]);
    cell.classList.toggle("empty", !mark);
    return fill(cell, shown && markArt(shown, shown === guide.marks[near]), srOnly(label));
  }

  function drawPreview() {
    const target = state.legal.find((move) => move === previewed.target);
    cells.forEach((cell, name) => cell.classList.toggle("previewed", name === target));
    fill(hint, target && tapAgainHint("play"));
  }

  /** @param {string[] | null} names */
  function drawLine(names) {
    const order = [...cells.keys()];
    const ends = names && [names[0], names[names.length - 1]].map((name) => order.indexOf(name));
    const points = ends?.map((index) => [(index % 3) + 0.5, Math.floor(index / 3) + 0.5]);
    return fill(line, points && svg("path", { d: `M${points.join("L")}`, pathLength: 1 }));
  }

  return {
    element,
    show(shown) {
      state = shown;
      players.forEach((row, seat) => row.firstChild || fill(row, table.plate(seat)));
      for (const name of cells.keys()) {
        const cell = drawCell(name, state.view.cells[name]);
        const isLegal = state.legal.includes(name);
        setAttribute(cell, "data-move", isLegal && name);
        cell.ariaDisabled = String(!isLegal);
        cell.classList.toggle("marked", name === state.last?.move);
        cell.classList.remove("pending", "suggested");
      }
      drawLine(state.info.line);
      drawPreview();
    },
    showPending(move) {
      pending = move;
      if (move) drawCell(move, guide.marks[state.to_move]).classList.add("pending");
    },
    suggest(move, seat) {
      const cell = cells.get(move ?? "");
      if (!cell || move === pending) return;
      const mark = guide.marks[seat];
      fill(cell, markArt(mark, seat === near), srOnly(`${move}: empty, suggested`));
      cell.classList.add("suggested");
    },
    async animate({ last }, stepMs, signal) {
      for (const event of last?.events ?? []) {
        if (signal.aborted) return;
        if (event.type === "mark" && event.cell === pending) continue;
        const drawn =
          event.type === "mark" ? drawCell(event.cell, event.mark) : drawLine(event.cells);
        drawn.querySelectorAll("path").forEach((stroke, index, all) => {
          const duration = stepMs / all.length;
          /** @type {KeyframeAnimationOptions} */
          const timing = { duration, delay: index * duration, fill: "backwards" };
          stroke.animate({ strokeDashoffset: [1.01, 0] }, timing);
        });
        await sleep(stepMs, signal);
      }
    },
    prompt: ({ to_move }) => `Your move. Choose a cell for your ${NAMES[guide.marks[to_move]]}.`,
  };
}

/** @type {BoardModule["nameMove"]} */
export const nameMove = (move) => move;

/** @type {BoardModule["describe"]} */
export function describe(_, after) {
  const { seat, events } = /** @type {LastMove} */ (after.last);
  return h(
    "span",
    null,
    srOnly(`${after.players[seat]}:`),
    h("b", null, events[0].cell),
    events.some(({ type }) => type === "line") && h("small", null, " completes a line"),
  );
}

/** @type {BoardModule["editor"]} */
export const editor = async (...given) => (await import("./editor.js")).createEditor(...given);
