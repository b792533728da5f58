// Draws the three throws of rock-paper-scissors.

import { h, svg } from "/static/js/dom.js";

/** Each throw's filled body, and the lines drawn over it. @type {Record<string, [string, string]>} */
const PATHS = {
  rock: [
    "M13 58l9-25 23-14 26 6 16 23-3 22-17 12H30L16 73z",
    "M22 33l20 11 29-19M42 44l-4 22-8 16M42 44l24 13 21-9M66 57l1 25",
  ],
  paper: ["M24 12h36l17 17v59H24z", "M60 12v17h17M35 44h31M35 57h31M35 70h19"],
  scissors: [
    "M27 8c14 10 24 27 36 54l-8 5C41 48 30 28 27 8zM73 8C59 18 49 35 37 62l8 5C59 48 70 28 73 8z",
    "M32 63a13 13 0 1 0 0 26a13 13 0 0 0 0-26M68 63a13 13 0 1 0 0 26a13 13 0 0 0 0-26",
  ],
};

/** Draw a throw in the colour of the side that it is placed in. @param {string} name */
export function throwArt(name) {
  const [body, lines] = PATHS[name];
  return svg(
    "svg",
    { class: `rps-throw ${name}`, viewBox: "0 0 100 100", "aria-hidden": true },
    svg("path", { class: "body", d: body }),
    svg("path", { class: "lines", d: lines }),
  );
}

export const emblem = () =>
  h(
    "div",
    { class: "rps-emblem" },
    Object.keys(PATHS).map((name, index) =>
      h("i", { class: index % 2 ? "far" : "near" }, throwArt(name)),
    ),
  );
