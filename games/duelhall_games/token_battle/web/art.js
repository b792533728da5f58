// Draws Token Battle's tokens and cards. Each side's tokens have a shape of their own.

import { h, icon, srOnly, svg } from "/static/js/dom.js";
import { sideNumber, sideOf } from "/static/js/sides.js";

/** @typedef {{owner: number, value: number, kind: string}} Token */

/** SVG paths, by a token's kind or a card's ability. @type {Record<string, string>} */
export const ICONS = {
  plain: "M12 6a6 6 0 1 0 0 12a6 6 0 0 0 0-12",
  traitor:
    "M3 8c3-2 6-1 9 1c3-2 6-3 9-1c0 6-2 9-5 9c-2 0-3-2-4-2s-2 2-4 2c-3 0-5-3-5-9zM7 12h2M15 12h2",
  beacon:
    "M12 9a3 3 0 1 0 0 6a3 3 0 0 0 0-6M12 3v2M12 19v2M3 12h2M19 12h2M6 6l1 1M17 17l1 1M6 18l1-1M17 7l1-1",
  burning: "M12 3c1 4 6 6 6 12a6 6 0 0 1-12 0c0-3 2-4 3-6c1 1 1 2 2 2c1-2 1-5 1-8z",
  turret: "M12 7a5 5 0 1 0 0 10a5 5 0 0 0 0-10M12 2v7M12 15v7M2 12h7M15 12h7",
  repeller: "M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3M12 11v2",
  shell: "M12 3l8 3v6c0 5-4 8-8 9c-4-1-8-4-8-9V6z",
  strike: "M14 2L5 14h6l-1 8 9-12h-6z",
  volley: "M4 12l8-8M8 4h4v4M12 20l8-8M16 12h4v4M6 18L19 5M15 4h5v5",
  push: "M4 5v14M8 12h12M15 7l5 5-5 5",
  vault: "M3 18c1-14 16-14 17 0M16 15l4 4 3-5M11 18h2",
  spawn: "M12 21v-9M12 13c0-5 3-8 8-8c0 5-3 8-8 8M12 16c0-4-3-6-8-6c0 4 3 6 8 6",
  intrigue: "M2 12c5-8 15-8 20 0c-5 8-15 8-20 0zM12 10a2 2 0 1 0 0 4a2 2 0 0 0 0-4",
  capture: "M14 3v12a5 5 0 0 1-10 0v-3l3 3M11 5h6",
  drain: "M12 3c3 5 6 8 6 12a6 6 0 0 1-12 0c0-4 3-7 6-12z",
  purge: "M12 3l2 7 7 2-7 2-2 7-2-7-7-2 7-2z",
  ignite: "M4 21l8-9M16 3c0 3 4 3 4 6a4 4 0 0 1-8 0c0-2 3-3 4-6z",
  rush: "M4 6l7 6-7 6M13 6l7 6-7 6",
  stall: "M6 3h12M6 21h12M8 3c0 8 8 10 8 18M16 3c0 8-8 10-8 18",
};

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
    svg(
      "text",
      { x: 50, y: isPlain ? 65 : 80, "font-size": (isPlain ? 44 : 36) - (value > 99 ? 10 : 0) },
      value,
    ),
    !isPlain &&
      svg("path", { class: "kind", d: ICONS[kind], transform: "translate(33 14) scale(1.42)" }),
  );
}

/**
 * Draw a card's token among the cells that its ability reaches.
 * @param {string} id @param {Guide} guide @param {number} [side] The number of its owner's side.
 */
export function cardArt(id, guide, side = 0) {
  const { area, value, kind } = guide.cards[id];
  const around = [1, 0, -1].flatMap((north) =>
    [-1, 0, 1].map((east) => {
      if (!east && !north) return tokenArt({ owner: side, value, kind }, 0);
      const isReached = area.some((/** @type {number[]} */ [x, y]) => x === east && y === north);
      return h("i", { class: isReached && "reached" });
    }),
  );
  return h("span", { class: "tb-art" }, around);
}

/** @param {string} id @param {Guide} guide @param {number} [side] */
export function cardFace(id, guide, side = 0) {
  const { name, value, kind, ability, text } = guide.cards[id];
  return h(
    "span",
    { class: "tb-card" },
    cardArt(id, guide, side),
    h(
      "span",
      { class: "tb-name" },
      icon(ICONS[ability === "none" ? kind : ability]),
      h("span", null, name),
      srOnly(`value ${value}.`),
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
  /** @type {[number, number, string][]} */
  const tokens = [
    [0, 3, "plain"],
    [1, 2, "shell"],
    [0, 1, "turret"],
    [1, 4, "plain"],
    [0, 3, "beacon"],
    [1, 8, "burning"],
  ];
  const cells = [null, 0, null, 1, 2, null, 3, null, 4, null, 5, null].map((index) => {
    const [owner, value, kind] = index === null ? [] : tokens[index];
    return h("i", null, !!kind && tokenArt({ owner: owner ?? 0, value: value ?? 0, kind }, 0));
  });
  return h("div", { class: "tb-emblem" }, cells);
}
