// A season's fit, its Nash mixture and its head-to-head records.

import { api } from "../api.js";
import { checkbox, table } from "../controls.js";
import { fill, h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { note, panel, queryOf, row, scrolling } from "../layout.js";
import { attempt } from "../toast.js";
import { playerLink } from "../words.js";
import { matrix } from "./matrix.js";

const percent = (/** @type {number} */ share) => Math.round(100 * share);

/** @param {string} ladder Its address. @param {Record<string, string>} when */
export async function analysis(ladder, when) {
  const [fit, grid] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  let query = "";
  /** @param {boolean} latest */
  async function draw(latest) {
    query = String(queryOf({ ...when, latest_versions: String(latest) }));
    const found = await api("GET", `${ladder}/analysis?${query}`);
    fill(fit, strengths(found));
    fill(grid, headToHead(found));
  }
  await draw(false);
  return [
    panel(
      "Final standings",
      note("A Bradley-Terry fit over all of the season's games, with 95% intervals."),
      row(
        checkbox("Rank each bot's latest version", false, attempt(draw)),
        downloadButton("Download the fit", () => `${ladder}/export?fit=true&${query}`),
      ),
      fit,
    ),
    panel("Head to head", note("Each row's score in percent, with its 95% interval."), grid),
  ];
}

/** @param {{standings: any[], left_out: number}} found */
function strengths({ standings, left_out }) {
  const rows = standings.map(({ name, rating, low, high, games, nash }, place) => [
    place + 1,
    playerLink(name),
    [
      h("b", null, Math.round(rating)),
      h("small", null, `${Math.round(low)} to ${Math.round(high)}`),
    ],
    games,
    nash >= 0.005 && `${percent(nash)}%`,
  ]);
  const mixed = standings.filter(({ nash }) => nash >= 0.005).map(({ name }) => name);
  return [
    scrolling("Fit", table(["Place", "Player", "Strength", "Games", "Nash"], rows, "figures")),
    note(
      mixed.length > 1
        ? `No one player beats all the others: ${mixed.join(", ")} are level or beat each other in a circle. Nash is the mixture that nobody beats.`
        : `Nobody beats ${mixed[0]}, who is the whole Nash mixture.`,
      left_out > 0 && ` The ${left_out} with the fewest games are left out.`,
    ),
  ];
}

/** @param {{standings: any[], head_to_head: any[]}} found */
function headToHead({ standings, head_to_head }) {
  const cells = new Map();
  /** @type {(score: number, low: number, high: number) => object} */
  const cell = (score, low, high) => ({
    score,
    content: [percent(score), h("small", null, `${percent(low)}–${percent(high)}`)],
  });
  for (const { players, score, low, high } of head_to_head) {
    cells.set(players.join(), cell(score, low, high));
    cells.set([...players].reverse().join(), cell(1 - score, 1 - high, 1 - low));
  }
  const names = standings.map(({ name }) => name);
  return matrix("Head to head", names, (name, other) => cells.get(`${name},${other}`));
}
