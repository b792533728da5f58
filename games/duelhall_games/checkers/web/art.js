// Draws the checkers pieces and the squares of the board.

import { h, svg } from "/static/js/dom.js";
import { addRovingTabindex } from "/static/js/roving-tabindex.js";
import { squareLabel } from "./text.js";

/** @typedef {{seat: number, king: boolean}} Piece */

const CROWN = "M31 63L27 38l13 10 10-16 10 16 13-10-4 25z";

/**
 * Draw a piece. Black has a milled rim and White a smooth one.
 * @param {Piece} piece
 */
export const pieceArt = ({ seat, king }) =>
  svg(
    "svg",
    { class: `ck-piece ${seat ? "white" : "black"}`, viewBox: "0 0 100 100", "aria-hidden": true },
    svg("circle", { class: "edge", cx: 50, cy: 53, r: 39 }),
    svg("circle", { class: "face", cx: 50, cy: 48, r: 39 }),
    svg("circle", { class: "rim", cx: 50, cy: 48, r: 32, pathLength: 40 }),
    king
      ? svg("path", { class: "crown", d: CROWN })
      : svg("circle", { class: "groove", cx: 50, cy: 48, r: 18 }),
  );

/**
 * Return a grid with a button for each dark square, with the near seat's home row at the bottom.
 * @param {Table} table
 */
export function emptyGrid({ guide, near }) {
  /** @type {(number | null)[]} */
  const layout = near ? guide.rows.flat() : guide.rows.flat().reverse();
  /** @type {Map<string, HTMLButtonElement>} */
  const squares = new Map();
  /** Column and row. @type {Record<string, number[]>} */
  const places = {};
  for (const [index, square] of layout.entries()) {
    if (square === null) continue;
    const [column, row] = (places[square] = [index % 8, Math.floor(index / 8)]);
    const control = h("button", {
      type: "button",
      class: "ck-square",
      "data-square": square,
      "data-label": squareLabel(square, guide),
      "--area": `${row + 1} / ${column + 1}`,
    });
    squares.set(String(square), control);
  }
  addRovingTabindex([...squares.values()], 4);
  const grid = h("div", { class: "ck-grid", role: "group", "aria-label": "Board" }, [
    ...squares.values(),
  ]);
  return { grid, squares, places };
}

export function emblem() {
  const squares = [..." b b . wb . b w  B . w w"].map((mark) =>
    h(
      "i",
      { class: mark !== " " && "dark" },
      /\w/.test(mark) && pieceArt({ seat: +(mark === "w"), king: mark === "B" }),
    ),
  );
  return h("div", { class: "ck-emblem" }, squares);
}
