// Draws Token Battle's tokens and cards.

import { h, srOnly, svg } from "/static/js/dom.js";
import { sideOf } from "/static/js/sides.js";
import { drawKind, drawPicture } from "./pictures.js";
import { tokenShape } from "./token-shape.js";

/** @typedef {{owner: number, value: number, kind: string, kind_number?: number}} Token */

/**
 * Return what a token's kind does, with the limit that its card has set.
 * @param {Token} token @param {Guide} guide @returns {string}
 */
export function kindText({ kind, kind_number }, guide) {
  const { text, by_number } = guide.kinds[kind];
  return (kind_number && by_number[kind_number]) || text;
}

/**
 * Return a cell's column and row on the screen, counted from 0.
 * @param {string} cell
 */
export const placeOf = (cell) => [cell.charCodeAt(0) - "a".charCodeAt(0), 6 - +cell[1]];

/** @param {Token} token @param {number} near */
export const tokenArt = (token, near) =>
  tokenShape(token, near, token.kind !== "plain" && drawKind(token.kind));

/**
 * Draw a card's figure among the cells that its ability reaches.
 * @param {string} id @param {Guide} guide
 */
export const cardArt = (id, guide) =>
  svg(
    "svg",
    { class: "tb-art", viewBox: "-30 -30 60 60", "aria-hidden": true },
    drawPicture(guide.cards[id]),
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
