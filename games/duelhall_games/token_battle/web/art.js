// Draws Token Battle's tokens and cards. Each side's tokens have a shape of their own.

import { fill, h, srOnly, svg } from "/static/js/dom.js";
import { importOrReload } from "/static/js/retry.js";
import { sideNumber, sideOf } from "/static/js/sides.js";

/** @typedef {{owner: number, value: number, kind: string}} Token */

/**
 * The lobby loads this file too, so the pictures wait until one is shown.
 * @type {Promise<typeof import("./pictures.js")> | undefined}
 */
let pictures;

/**
 * Fill `frame` with a picture as soon as the pictures have loaded, and return it.
 * @param {SVGElement} frame @param {(loaded: typeof import("./pictures.js")) => Child} draw
 */
function withPicture(frame, draw) {
  pictures ??= importOrReload(import("./pictures.js"));
  pictures.then(
    (loaded) => fill(frame, draw(loaded)),
    () => {}, // The page reloads, and the cards can be read meanwhile.
  );
  return frame;
}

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
 * Return a cell's column and row on the screen, counted from 0.
 * @param {string} cell
 */
export const placeOf = (cell) => [cell.charCodeAt(0) - "a".charCodeAt(0), 6 - +cell[1]];

/** @param {Token} token @param {number} near */
export function tokenArt({ owner, value, kind }, near) {
  const [tag, outline] = BODIES[sideNumber(owner, near)];
  const body = svg(tag, { class: "body", ...outline });
  const isPlain = kind === "plain";
  return svg(
    "svg",
    { class: `token ${sideOf(owner, near)} ${kind}`, viewBox: "0 0 100 100", "aria-hidden": true },
    body,
    !isPlain &&
      withPicture(svg("g", { transform: "translate(50 33) scale(1.08)" }), ({ drawKind }) =>
        drawKind(kind),
      ),
    svg(
      "text",
      { x: 50, y: isPlain ? 65 : 86, "font-size": isPlain && value < 100 ? 44 : 37 },
      value,
    ),
  );
}

/**
 * Draw a card's figure among the cells that its ability reaches.
 * @param {string} id @param {Guide} guide
 */
export const cardArt = (id, guide) =>
  withPicture(
    svg("svg", { class: "tb-art", viewBox: "-30 -30 60 60", "aria-hidden": true }),
    ({ drawPicture }) => drawPicture(guide.cards[id]),
  );

/** @param {string} id @param {Guide} guide @param {number} [side] The number of its owner's side. */
export function cardFace(id, guide, side = 0) {
  const { name, value, text } = guide.cards[id];
  return h(
    "span",
    { class: "tb-card" },
    cardArt(id, guide),
    h(
      "span",
      { class: "tb-name" },
      h("span", null, name),
      h("b", { class: `tb-value ${sideOf(side, 0)}` }, srOnly("value"), value, srOnly(".")),
    ),
    h("span", { class: "tb-text" }, text),
  );
}

/** @param {string} id @param {Guide} guide */
export const cardDetail = (id, guide) => h("div", { class: "tb-detail" }, cardFace(id, guide));

/**
 * Draw a small board for the move list, with one cell marked.
 * @param {Record<string, Token>} board @param {number} near @param {string} marked
 */
export function thumbnail(board, near, marked) {
  /** @type {(cell: string, inset: number, properties: object) => Child} */
  const box = (cell, inset, properties) => {
    const [x, y] = placeOf(cell);
    return svg("rect", {
      x: 10 * x + inset,
      y: 10 * y + inset,
      width: 10 - 2 * inset,
      height: 10 - 2 * inset,
      ...properties,
    });
  };
  return svg(
    "svg",
    { class: "tb-thumbnail", viewBox: "-1 -1 62 62", "aria-hidden": true },
    Object.entries(board).map(([cell, { owner }]) =>
      box(cell, 1.5, { class: sideOf(owner, near), rx: owner === near ? 4 : 0.5 }),
    ),
    box(marked, 0, { class: "marked" }),
  );
}

export function emblem() {
  /** The owner and value of each token. */
  const tokens = [
    null,
    [0, 3],
    null,
    [1, 2],
    [0, 1],
    null,
    [1, 4],
    null,
    [0, 5],
    null,
    [1, 8],
    null,
  ];
  const cells = tokens.map((token) =>
    h("i", null, token && tokenArt({ owner: token[0], value: token[1], kind: "plain" }, 0)),
  );
  return h("div", { class: "tb-emblem" }, cells);
}
