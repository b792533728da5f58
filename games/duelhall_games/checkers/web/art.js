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
 * Return a grid with a button for each dark square, and the near seat's home row at the bottom.
 * `turnTo` puts another seat's there. The buttons then stay in place, and stand for other squares.
 * @param {Table} table
 */
export function emptyGrid({ guide, near }) {
  /** @type {(number | null)[]} */
  const layout = guide.rows.flat();
  const dark = [...layout.keys()].filter((index) => layout[index] !== null);
  const controls = dark.map(() => h("button", { type: "button", class: "ck-square" }));
  /** @type {Map<string, HTMLButtonElement>} */
  const squares = new Map();
  /** Column and row. @type {Record<string, number[]>} */
  const places = {};

  /** @param {number} seat */
  function turnTo(seat) {
    const turned = seat ? layout : layout.toReversed();
    for (const [order, control] of controls.entries()) {
      const index = dark[order];
      const square = String(turned[index]);
      const [column, row] = (places[square] = [index % 8, Math.floor(index / 8)]);
      Object.assign(control.dataset, { square, label: squareLabel(square, guide) });
      control.style.setProperty("--area", `${row + 1} / ${column + 1}`);
      squares.set(square, control);
    }
  }
  turnTo(near);
  addRovingTabindex(controls, 4);
  const grid = h("div", { class: "ck-grid", role: "group", "aria-label": "Board" }, controls);
  return { grid, squares, places, turnTo };
}

/**
 * Draw an arrow through the centres of squares, in a picture whose unit is one square.
 * @param {number[][]} points
 */
export function arrow(points) {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const neck = [x - 0.3 * Math.cos(angle), y - 0.3 * Math.sin(angle)];
  const transform = `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`;
  const shapes = (/** @type {string} */ layer) =>
    svg(
      "g",
      { class: layer },
      svg("path", { class: "shaft", d: `M${[...points.slice(0, -1), neck].join("L")}` }),
      svg("path", { class: "head", d: "M.1 0L-.36 .27V-.27z", transform }),
    );
  return svg("g", { class: "suggested" }, shapes("halo"), shapes("body"));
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
