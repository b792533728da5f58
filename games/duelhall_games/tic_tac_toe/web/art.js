// Draws tic-tac-toe's marks and grid.

import { h, svg } from "/static/js/dom.js";
import { addRovingTabindex } from "/static/js/roving-tabindex.js";

/** @type {Record<string, string[]>} */
const STROKES = {
  x: ["M25 25L75 75", "M75 25L25 75"],
  o: ["M50 22a28 28 0 0 0 0 56a28 28 0 0 0 0-56"],
};

/** @type {Record<string, string>} */
export const NAMES = { x: "cross", o: "nought" };

/** @param {string} mark @param {boolean} isNear */
export const markArt = (mark, isNear) =>
  svg(
    "svg",
    { class: `ttt-mark ${isNear ? "near" : "far"}`, viewBox: "0 0 100 100", "aria-hidden": true },
    STROKES[mark].map((d) => svg("path", { d, pathLength: 1 })),
  );

/** @param {Guide} guide */
export function emptyGrid(guide) {
  /** @type {Map<string, HTMLButtonElement>} */
  const cells = new Map();
  for (const name of guide.rows.flat())
    cells.set(name, h("button", { type: "button", class: "ttt-cell", "data-cell": name }));
  addRovingTabindex([...cells.values()], guide.rows.length);
  const grid = h("div", { class: "ttt-grid", role: "group", "aria-label": "Board" }, [
    ...cells.values(),
  ]);
  return { grid, cells };
}

export function emblem() {
  const cells = [..."o.x.xo.x.o.x"].map((mark) =>
    h("i", null, mark !== "." && markArt(mark, mark === "x")),
  );
  return h("div", { class: "ttt-emblem" }, cells);
}
