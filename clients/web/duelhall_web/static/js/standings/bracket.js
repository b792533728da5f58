// Draws a tournament's games: a bracket, a cross-table, or the tables of each round.

import { h, srOnly } from "../dom.js";
import { note, scrollRegion } from "../layout.js";
import { playerLink } from "../format.js";
import { matrix } from "./matrix.js";

/** @typedef {{match: string | null, points: number[] | null, running: boolean}} Game */
/** @typedef {{round: number, players: (string | null)[], points: number[], games: Game[], winner: string | null}} Pairing */

// More rounds of a large field are slow to draw.
const MAX_ROUNDS = 20;

/** @param {number} points */
export const pointsText = (points) => String(+points.toFixed(2)).replace(/^0?\.5|\.5$/, "½");

/** @param {Game} game @param {number} side */
function gameLink({ match, points, running }, side) {
  if (!match) return h("abbr", { title: "Forfeit" }, points?.[side] ? "+" : "−");
  const text = running ? "live" : points ? pointsText(points[side]) : "void";
  return h("a", { href: `/match/${match}` }, text);
}

/** @param {Pairing} pairing @param {number} side */
const gameLinks = ({ games }, side) =>
  h(
    "span",
    { class: "game-links" },
    games.map((game) => gameLink(game, side)),
  );

/** @param {string[]} names @param {Pairing[]} pairings */
export function crossTable(names, pairings) {
  const cells = new Map();
  for (const pairing of pairings)
    for (const side of [0, 1]) {
      const { players, points } = pairing;
      const total = points[0] + points[1];
      cells.set(`${players[side]},${players[1 - side]}`, {
        pairing,
        side,
        score: total ? points[side] / total : null,
      });
    }
  return matrix("Cross-table", names, (name, other) => {
    const found = cells.get(`${name},${other}`);
    return found && { score: found.score, content: gameLinks(found.pairing, found.side) };
  });
}

/**
 * Draw each round's tables, the latest round first.
 * @param {Pairing[]} pairings
 */
export function roundList(pairings) {
  const numbers = [...new Set(pairings.map(({ round }) => round))].sort((a, b) => b - a);
  /** @param {Pairing} pairing */
  const playerLines = (pairing) =>
    pairing.players.map((name, side) =>
      name
        ? h("div", null, playerLink(name), gameLinks(pairing, side))
        : h("div", { class: "muted" }, "bye"),
    );
  const rounds = numbers.slice(0, MAX_ROUNDS).map((number) =>
    h(
      "section",
      null,
      h("h3", null, `Round ${number}`),
      h(
        "ol",
        null,
        pairings
          .filter(({ round }) => round === number)
          .map((pairing) => h("li", null, playerLines(pairing))),
      ),
    ),
  );
  return [
    scrollRegion("Tables", h("div", { class: "bracket rounds" }, rounds)),
    numbers.length > MAX_ROUNDS && note(`These are the latest ${MAX_ROUNDS} rounds.`),
  ];
}

/** @param {Pairing[]} pairings */
export function bracket(pairings) {
  const last = pairings.at(-1)?.round ?? 0;
  /** @param {Pairing} pairing @param {number} side */
  function playerLine(pairing, side) {
    const name = pairing.players[side];
    const won = !!name && name === pairing.winner;
    return h(
      "div",
      { class: won ? "won" : null },
      name ? playerLink(name) : h("span", { class: "muted" }, pairing.round === 1 ? "bye" : "…"),
      won && srOnly("goes on"),
      gameLinks(pairing, side),
    );
  }
  const rounds = Array.from({ length: last }, (_, before) =>
    h(
      "section",
      null,
      h("h3", null, ["Final", "Semi-finals"][last - before - 1] ?? `Round ${before + 1}`),
      h(
        "ol",
        null,
        pairings
          .filter(({ round }) => round === before + 1)
          .map((pairing) => h("li", null, playerLine(pairing, 0), playerLine(pairing, 1))),
      ),
    ),
  );
  return scrollRegion("Bracket", h("div", { class: "bracket" }, rounds));
}
