// The board of a game that brings none: its view as text, and a button for each legal move.

import { isRepeat } from "../move-input.js";
import { fill, h } from "../dom.js";

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const element = h("div", { class: "stack" });
  return {
    element,
    show({ players, view, legal }) {
      const moves = legal.map((move) => {
        const onclick = (/** @type {MouseEvent} */ click) => isRepeat(click) || table.play(move);
        return h("button", { type: "button", class: "button", "data-move": move, onclick }, move);
      });
      fill(
        element,
        players.map((_, seat) => table.plate(seat)),
        h("pre", { class: "panel" }, JSON.stringify(view, null, 2)),
        h("div", { class: "row" }, moves),
      );
    },
    animate: async () => {},
    prompt: () => "Choose a move.",
  };
}

/** @type {BoardModule["describe"]} */
export const describe = (_, after) => after.last?.move;
