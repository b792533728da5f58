// The tic-tac-toe position editor: each press on a cell gives it the next mark.

import { radioGroup } from "/static/js/controls.js";
import { fill, h, srOnly } from "/static/js/dom.js";
import { emptyGrid, markArt, NAMES } from "./art.js";

/** @param {any} position @param {Table} table @param {(position: any) => void} onChange */
export function createEditor(position, { guide, near }, onChange) {
  const { grid, cells } = emptyGrid(guide);
  for (const [name, cell] of cells) {
    const draw = (/** @type {string | undefined} */ mark) =>
      fill(
        cell,
        mark && markArt(mark, mark === guide.marks[near]),
        srOnly(`${name}: ${mark ? NAMES[mark] : "empty"}`),
      );
    draw(position.cells[name]);
    cell.onclick = () => {
      draw((position.cells[name] = guide.marks[guide.marks.indexOf(position.cells[name]) + 1]));
      onChange(position);
    };
  }
  const mover = radioGroup(
    "To move",
    guide.sides?.map((name, seat) => [String(seat), name]) ?? [],
    String(position.to_move),
    (seat) => onChange(Object.assign(position, { to_move: +seat })),
  );
  const help = h("p", { class: "muted" }, "Press a cell to change its mark.");
  return h("div", { class: "stack ttt-editor" }, help, grid, mover);
}
