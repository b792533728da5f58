// What the lobby shows of the game, without the board.

import { h } from "/static/js/dom.js";
import { tokenShape } from "./token-shape.js";

export const stylesheet = new URL("board.css", import.meta.url).pathname;
export const lessons = () => import("./lessons.js");

/** The owner and the value of each token, by cell. @type {Record<number, number[]>} */
const TOKENS = { 1: [0, 3], 3: [1, 2], 4: [0, 1], 6: [1, 4], 8: [0, 5], 10: [1, 8] };

export function emblem() {
  const cells = Array.from({ length: 12 }, (_, cell) => {
    const [owner, value] = TOKENS[cell] ?? [];
    return h("i", null, value && tokenShape({ owner, value, kind: "plain" }, 0));
  });
  return h("div", { class: "tb-emblem" }, cells);
}
