// Draws Goofspiel's cards: golden prizes, and bids in the colour of their side.

import { h, svg } from "/static/js/dom.js";

const STAR = "M30 9l3 6 7 1-5 5 1 7-6-3-6 3 1-7-5-5 7-1z";
const LATTICE = "M30 18l15 24-15 24-15-24zM30 31l7 11-7 11-7-11z";

/** @param {string} kind @param {Child[]} marks */
const card = (kind, ...marks) =>
  svg(
    "svg",
    { class: `gs-card ${kind}`, viewBox: "0 0 60 84", "aria-hidden": true },
    svg("rect", { class: "sheet", x: 1, y: 1, width: 58, height: 82, rx: 8 }),
    svg("rect", { class: "border", x: 5, y: 5, width: 50, height: 74, rx: 5 }),
    marks,
  );

/** @param {number} value */
export const prizeCard = (value) =>
  card("prize", svg("path", { d: STAR }), svg("text", { x: 30, y: 63 }, value));

/** @param {number} value */
export const bidCard = (value) => card("bid", svg("text", { x: 30, y: 53 }, value));

export const faceDownCard = () => card("back", svg("path", { d: LATTICE }));

/** Draw the outline of a place where no card lies. */
export const noCard = () => card("none");

export const emblem = () =>
  h(
    "div",
    { class: "gs-emblem" },
    h("i", { class: "near" }, faceDownCard()),
    h("i", { class: "near" }, bidCard(9)),
    h("i", null, prizeCard(13)),
    h("i", { class: "far" }, bidCard(11)),
    h("i", { class: "far" }, faceDownCard()),
  );
