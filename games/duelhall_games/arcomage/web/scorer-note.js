// Draws a note of the `scorer` bot as a table of each card's scores.

import { h, srOnly } from "/static/js/dom.js";

const AXES = ["destroy", "build", "hoard", "score"];
const FIGURES = AXES.map((axis) => `${axis} (-?\\d+\\.\\d+)`).join(", ");
const LINE = new RegExp(`^(\\S+): ${FIGURES}(, not playable)?$`);

/** @param {string} figure */
const bar = (figure) =>
  h("td", { "--share": Math.max(0, Math.min(1, +figure)) }, h("span", null, figure));

/** @type {NonNullable<BoardModule["drawNote"]>} */
export function drawNote(text, after, { guide }) {
  const [reason, ...lines] = text.trimEnd().split(/\r?\n/);
  const cards = lines.map((line) => LINE.exec(line)?.slice(1) ?? [""]);
  if (!cards.length || !cards.every(([id]) => Object.hasOwn(guide.cards, id))) return null;
  const [{ type, card }] = /** @type {LastMove} */ (after.last).events;
  const chosen = cards.findIndex(([id]) => id === card);
  const rows = cards.map(([id, ...figures], place) =>
    h(
      "tr",
      { class: place === chosen && "chosen" },
      h(
        "th",
        { scope: "row", class: figures.at(-1) && "unplayable" },
        guide.cards[id].name,
        figures.at(-1) && srOnly("(not playable)"),
        place === chosen && srOnly(type === "play" ? "(played)" : "(discarded)"),
      ),
      figures.slice(0, -1).map(bar),
    ),
  );
  const headings = [srOnly("card"), ...AXES].map((axis) => h("th", { scope: "col" }, axis));
  return h(
    "table",
    { class: "ar-axes" },
    h("caption", null, reason),
    h("thead", null, h("tr", null, headings)),
    h("tbody", null, rows),
  );
}
