// Words the running score of a series of rematches.

import { hasCounted, pluralize } from "../format.js";

/** @param {number} points */
const pointsText = (points) =>
  points % 1 === 0.5 ? `${Math.floor(points) || ""}½` : String(+points.toFixed(2));

/** Return the share of the others that a seat beat, with half for a tie. @param {number[]} ranks @param {number} seat */
function pointsOf(ranks, seat) {
  const others = ranks.filter((_, each) => each !== seat);
  const sum = others.reduce((total, rank) => total + (1 + Math.sign(rank - ranks[seat])) / 2, 0);
  return sum / others.length;
}

/** Return the score, with this match once it has ended, or nothing in a first match. @param {State} state */
export function seriesText({ series, players, result }) {
  if (!series) return "";
  const ranks = result && hasCounted(result) ? result.ranks : undefined;
  const scores = players.map((name, seat) => {
    const points = series.score[seat] + (ranks ? pointsOf(ranks, seat) : 0);
    return `${name}\u00a0${pointsText(points)}`;
  });
  return `Score after ${pluralize(series.games + (ranks ? 1 : 0), "game")}: ${scores.join(", ")}`;
}
