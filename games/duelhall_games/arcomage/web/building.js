// Draws the parts of a castle, for the board and the lobby.

import { h } from "/static/js/dom.js";

/**
 * Draw a tower or a wall, whose height is `share` of the goal.
 * @param {"tower" | "wall"} part @param {number} share @param {Child} [label]
 */
export const building = (part, share, label) =>
  h("div", { class: `ar-${part}`, "--share": share }, label);
