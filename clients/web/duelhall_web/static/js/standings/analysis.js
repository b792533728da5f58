// Draws a season's Bradley-Terry fit, Nash mixture and head-to-head records.

import { api } from "../api.js";
import { checkbox, table } from "../controls.js";
import { fill, h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { note, panel, toQuery, row, scrollRegion } from "../layout.js";
import { withErrorToast } from "../toast.js";
import { playerLink } from "../format.js";
import { matrix } from "./matrix.js";

const percent = (/** @type {number} */ share) => Math.round(100 * share);

/**
 * @param {string} ladder The ladder's API path.
 * @param {Record<string, string>} period
 * @param {number} seats
 */
export async function analysisPanels(ladder, period, seats) {
  const [fit, grid] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  let query = "";
  /** @param {boolean} latest */
  async function draw(latest) {
    query = String(toQuery({ ...period, latest_versions: String(latest) }));
    const found = await api("GET", `${ladder}/analysis?${query}`);
    fill(fit, fitTable(found));
    fill(grid, headToHead(found));
  }
  await draw(false);
  return [
    panel(
      "Final standings",
      note("A Bradley-Terry fit over all of the season's games, with 95% intervals."),
      row(
        checkbox("Rank each bot's latest version", false, withErrorToast(draw)),
        downloadButton("Download the fit", () => `${ladder}/export?fit=true&${query}`),
      ),
      fit,
    ),
    panel(
      "Head to head",
      note(
        "Each row's score in percent, with its 95% interval.",
        seats > 2 && " To finish ahead of a player is a win, and to share a rank is a draw.",
      ),
      grid,
    ),
  ];
}

/**
 * List the bots, versions and games that a player's owner has dropped this season.
 * @param {any} row
 */
function discardedNote(row) {
  const { discarded_entries: bots, discarded_versions: labels, discarded_games: games } = row;
  const parts = [
    bots.length && `withdrawn: ${bots.join(", ")}`,
    labels.length && `${labels.length} other ${labels.length > 1 ? "versions" : "version"}`,
    games && `${games} earlier ${games > 1 ? "games" : "game"} left out`,
  ].filter(Boolean);
  return parts.length > 0 && h("small", null, parts.join(" · "));
}

/** @param {{standings: any[], left_out: number, min_games: number}} found */
function fitTable({ standings, left_out, min_games }) {
  const rows = standings.map(({ place, name, rating, low, high, games, nash, ...rest }) => [
    place ?? "–",
    [playerLink(name), !place && h("small", null, "too few games"), discardedNote(rest)],
    [
      h("b", null, Math.round(rating)),
      h("small", null, `${Math.round(low)} to ${Math.round(high)}`),
    ],
    games,
    nash >= 0.005 && `${percent(nash)}%`,
  ]);
  const mixed = standings.filter(({ nash }) => nash >= 0.005).map(({ name }) => name);
  return [
    scrollRegion("Fit", table(["Place", "Player", "Strength", "Games", "Nash"], rows, "numeric")),
    note(`Places go by the low end of each range, and need ${min_games} games.`),
    note(
      mixed.length > 1
        ? `No one player beats all the others: ${mixed.join(", ")} are level or beat each other in a circle. Nash is the mixture that nobody beats.`
        : `No placed player beats ${mixed[0]}, who is the whole Nash mixture.`,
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
