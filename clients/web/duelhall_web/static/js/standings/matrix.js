// Draws a grid of every player against every other, shaded by score.

import { h } from "../dom.js";
import { note, scrollRegion } from "../layout.js";
import { playerLink } from "../format.js";

// A larger grid is slow to draw and unreadable.
const MAX_PLAYERS = 64;

/**
 * @param {string} label
 * @param {string[]} everyone Best first.
 * @param {(name: string, other: string) => {score: number | null, content: Child} | undefined} cell
 */
export function matrix(label, everyone, cell) {
  const names = everyone.slice(0, MAX_PLAYERS);
  /** @param {string} name @param {string} other */
  function drawCell(name, other) {
    const { score = null, content = null } = cell(name, other) ?? {};
    const lead = (score ?? 0.5) - 0.5;
    const kind = name === other ? "self" : lead < 0 ? "far" : "near";
    return h("td", { class: kind, "--lead": `${Math.round(50 * Math.abs(lead))}%` }, content);
  }
  const head = names.map((name, place) => h("th", { scope: "col", title: name }, place + 1));
  const rows = names.map((name, place) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, `${place + 1} `, playerLink(name)),
      names.map((other) => drawCell(name, other)),
    ),
  );
  const top = h("thead", null, h("tr", null, h("th", { scope: "col" }, "Against"), head));
  return [
    scrollRegion(label, h("table", { class: "matrix" }, top, h("tbody", null, rows))),
    everyone.length > MAX_PLAYERS &&
      note(`These are the first ${MAX_PLAYERS} of ${everyone.length}.`),
  ];
}
