// Replaces the board in a match whose positions the server's current rules cannot rebuild.

import { fill, h } from "../dom.js";
import { stepText } from "./steps.js";

const WHY =
  "This match was played under an earlier version of the game's rules, so its board cannot be shown. Its players, moves and result are as they were recorded.";

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const element = h("div", { class: "stack" });
  return {
    element,
    show({ players }) {
      fill(
        element,
        players.map((_, seat) => table.plate(seat)),
        h("p", { class: "panel" }, WHY),
      );
    },
    animate: async () => {},
    prompt: () => "",
  };
}

/** @type {BoardModule["describe"]} */
export const describe = (_, after) => stepText(after);
