// Draws Arcomage's icons and cards.

import { h, icon, srOnly, svg } from "/static/js/dom.js";
import { drawPicture } from "./pictures.js";

/** SVG paths, by stat. @type {Record<string, string>} */
export const ICONS = {
  tower: "M8 21V9h8v12zM6 9l6-7 6 7zM12 13v3",
  wall: "M3 20V6h4v3h3V6h4v3h3V6h4v14zM3 14h18M9 14v6M15 14v6",
  bricks: "M3 6h18v12H3zM3 12h18M12 6v6M8 12v6M16 12v6",
  gems: "M7 4h10l4 6-9 11L3 10zM3 10h18M9 10l3 11 3-11",
  recruits: "M5 20v-9a7 7 0 0 1 14 0v9l-5-2v-5h-4v5zM12 4v6",
  quarry: "M4 21L16 8M8 4c6-1 12 4 12 11c-2-5-6-9-12-11z",
  magic: "M4 20l10-10M17 3l1 3 3 1-3 1-1 3-1-3-3-1 3-1zM7 5v2M19 16v2",
  dungeon: "M5 21V11a7 7 0 0 1 14 0v10zM10 5v16M14 5v16M5 14h14",
};

// A text of more letters than this is set smaller, and its sentences run on.
const LONG_TEXT = 50;

/** Keep each amount on one line with the word after it. @param {string} text */
const keepingAmounts = (text) =>
  text
    .split(/([+−]?\d+ \w+)/)
    .map((part, place) => (place % 2 ? h("span", { class: "ar-amount" }, part) : part));

/** @param {string} id @param {Guide} guide */
export function cardFace(id, guide) {
  const { name, text, resource, cost } = guide.cards[id];
  return h(
    "span",
    { class: `ar-card ${resource}` },
    h("span", { class: "ar-name" }, name),
    h(
      "span",
      { class: "ar-picture" },
      svg(
        "svg",
        { class: "ar-art", viewBox: "-34 -25 68 50", "aria-hidden": true },
        drawPicture(id, guide),
      ),
      h(
        "span",
        { class: "ar-cost" },
        srOnly("costs"),
        cost,
        icon(ICONS[resource]),
        srOnly(`${resource}.`),
      ),
    ),
    h(
      "span",
      { class: text.length > LONG_TEXT ? "ar-text long" : "ar-text" },
      h(
        "span",
        null,
        text
          .split(/(?<=\. )/)
          .map((sentence) => h("span", { class: "ar-sentence" }, keepingAmounts(sentence))),
      ),
    ),
  );
}

/** @param {string} id @param {Guide} guide */
export const cardDetail = (id, guide) => h("div", { class: "ar-detail" }, cardFace(id, guide));

/** Draw a card's name and whole text alone. @param {string} id @param {Guide} guide */
export function cardText(id, guide) {
  const { name, text, resource } = guide.cards[id];
  return h(
    "span",
    { class: `ar-card ${resource}` },
    h("span", { class: "ar-name" }, name),
    h("span", { class: "ar-text" }, keepingAmounts(text)),
  );
}
