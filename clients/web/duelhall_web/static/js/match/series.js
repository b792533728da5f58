// Words the running score of a series of rematches.

import { pluralize } from "../format.js";

/** @param {number} points */
const pointsText = (points) =>
  points % 1 === 0.5 ? `${Math.floor(points) || ""}½` : String(+points.toFixed(2));

/** Return the score of the earlier matches, or nothing in a first match. @param {State} state */
export function seriesText({ series, players }) {
  if (!series) return "";
  const scores = players.map((name, seat) => `${name}\u00a0${pointsText(series.score[seat])}`);
  return `Score after ${pluralize(series.games, "game")}: ${scores.join(", ")}`;
}
