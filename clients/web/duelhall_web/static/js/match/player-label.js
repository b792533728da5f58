// Draws a player's name, rating, rank and clock.

import { fill, h, srOnly } from "../dom.js";
import { ordinal, playerLink, ranksToShow } from "../format.js";
import { SHAPES, sideNumber, sideOf } from "../sides.js";
import { clockFace } from "./clock.js";

/** @param {ShownRating} rating */
const ratingLabel = ({ rating, provisional }) =>
  h(
    "span",
    { class: "rating", title: provisional ? "Provisional rating" : "Rating" },
    srOnly(provisional ? "provisional rating" : "rating"),
    Math.round(rating),
    provisional && h("span", { "aria-hidden": true }, "?"),
  );

/**
 * @param {number} seat
 * @param {number} near
 * @param {() => State} getState The state whose clocks to show.
 */
export function playerLabel(seat, near, getState) {
  const { players, clocks, seat: own } = getState();
  return h(
    "div",
    { class: `player-label ${sideOf(seat, near)}` },
    h("span", { class: "side-mark" }),
    srOnly(`${SHAPES[sideNumber(seat, near)]}:`),
    h(
      "span",
      { class: "who" },
      h("span", { class: "name", title: players[seat] }, playerLink(players[seat])),
      h("small", null, seat === own && h("span", null, " you"), h("span", { class: "standing" })),
    ),
    h("span", { class: "tag rank", hidden: true }),
    !!clocks && clockFace(seat, getState),
  );
}

/**
 * Mark a label if its seat's move is awaited, and show the seat's rank once that is known.
 * @param {HTMLElement} label @param {number} seat @param {State} state
 */
export function updatePlayerLabel(label, seat, { movers, out, result }) {
  const outRank = result ? undefined : out?.find((each) => each.seat === seat)?.rank;
  const rank = ranksToShow(result)?.[seat] ?? outRank;
  label.classList.toggle("to-move", movers.includes(seat));
  label.classList.toggle("out", !!outRank);
  const tag = /** @type {HTMLElement} */ (label.querySelector(".rank"));
  fill(tag, outRank && "out, ", rank && ordinal(rank)).hidden = !rank;
}

/**
 * Show in a label that its player is disconnected, or else their rating.
 * @param {HTMLElement} label
 * @param {boolean} isAway
 * @param {ShownRating | null} [rating]
 */
export function updateStanding(label, isAway, rating) {
  const standing = /** @type {HTMLElement} */ (label.querySelector(".standing"));
  const content = isAway ? h("b", { class: "failure" }, "offline") : rating && ratingLabel(rating);
  if (standing.textContent !== (content?.textContent ?? "")) fill(standing, content);
}
