// Draws a token in its side's own shape, for the board and the lobby.

import { svg } from "/static/js/dom.js";
import { sideNumber, sideOf } from "/static/js/sides.js";

/** The outline of each side's tokens. @type {["circle" | "rect" | "path", object][]} */
const BODIES = [
  ["circle", { cx: 50, cy: 50, r: 42 }],
  ["rect", { x: 11, y: 11, width: 78, height: 78, rx: 14 }],
  [
    "path",
    { d: "M10 52a42 42 0 0 1 42-42h34a4 4 0 0 1 4 4v34a42 42 0 0 1-42 42H14a4 4 0 0 1-4-4z" },
  ],
  ["path", { d: "M10 49a40 40 0 0 1 80 0v36a4 4 0 0 1-4 4H14a4 4 0 0 1-4-4z" }],
];

/**
 * @param {import("./art.js").Token} token
 * @param {number} near
 * @param {Child} [figure] Drawn above the value, and about 40 units across.
 */
export function tokenShape({ owner, value, kind }, near, figure) {
  const [tag, outline] = BODIES[sideNumber(owner, near)];
  return svg(
    "svg",
    { class: `token ${sideOf(owner, near)} ${kind}`, viewBox: "0 0 100 100", "aria-hidden": true },
    svg(tag, { class: "body", ...outline }),
    figure && svg("g", { transform: "translate(50 33) scale(1.08)" }, figure),
    svg("text", { x: 50, y: figure ? 86 : 65, "font-size": figure || value > 99 ? 37 : 44 }, value),
  );
}
