// Draws a finished match's result, ranks, rating change, rematch button and seed check.

import { h, icon } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { ICONS } from "../icons.js";
import {
  endingText,
  formatSigned,
  listText,
  ordinal,
  ranksToShow,
  seatsByRank,
} from "../format.js";
import { sideOf } from "../sides.js";
import { seedMatchesCommitment } from "./commitment.js";
import { Rematch, sandboxAgainButton } from "./rematch.js";

/** @param {State} state @param {Result} result */
function headline({ players, seat }, result) {
  const { winner, reason } = result;
  const ranks = ranksToShow(result);
  if (players.length === 1) return "Sandbox over";
  if (reason === "void") return "Void";
  if (reason === "aborted") return "Aborted";
  if (winner !== null && winner === seat) return "You win!";
  if (ranks && seat !== null) {
    const isShared = ranks.filter((rank) => rank === ranks[seat]).length > 1;
    return `You ${isShared ? "share" : "take"} ${ordinal(ranks[seat])} place.`;
  }
  if (winner !== null) return `${players[winner]} wins`;
  const firsts = players.filter((_, each) => ranks?.[each] === 1);
  return ranks && firsts.length < players.length ? `${listText(firsts)} tie` : "A draw";
}

/** @type {Record<string, string>} */
const DEPARTURES = {
  resignation: "resigned",
  timeout: "ran out of time",
  eliminated: "was eliminated",
};

/** Say why a seat is out, in words that follow its name. @param {SeatOut} out */
export const departureText = ({ reason }) => DEPARTURES[reason];

/**
 * List the players by rank, unless the winner says it all.
 * @param {State} state @param {Result} result
 */
function rankList({ players, seat: own, out }, result) {
  const ranks = ranksToShow(result);
  if (!ranks) return null;
  const items = seatsByRank(players, result).map((seat) => {
    const left = out?.find((each) => each.seat === seat);
    return h(
      "li",
      { class: sideOf(seat, own ?? 0) },
      h("b", null, ordinal(ranks[seat])),
      h("span", { class: "side-mark" }),
      h("span", null, " ", players[seat], left && h("small", null, " ", departureText(left))),
    );
  });
  return h("ol", { class: "ranks", "aria-label": "Ranks" }, items);
}

/**
 * Explain the result of a game that was decided on points.
 * @param {State} state @param {Result} result @param {Guide} guide
 */
function scoreText({ players, seat, view }, result, guide) {
  const { winner, reason } = result;
  if (players.length === 1 || !guide.score_endings?.includes(reason)) return null;
  const scores = seatsByRank(players, result).map((each) => view.scores[each]);
  const isPair = players.length === 2;
  if (winner === null) return ` The ${isPair ? "" : "best "}scores are level at ${scores[0]}.`;
  const who = winner === seat ? "You have" : `${players[winner]} has`;
  return ` ${who} the ${isPair ? "higher" : "highest"} score, ${scores.join(" to ")}.`;
}

/**
 * Describe the player's new rating, with the reason if it did not change.
 * @param {any[]} seats The seats of the history record.
 * @param {number} seat
 */
function ratingText(seats, seat) {
  const own = seats[seat];
  if (!own?.rating_after) return null;
  const change = own.rating_after - own.rating_before;
  const rating = ` Your rating: ${Math.round(own.rating_after)}`;
  if (Math.round(change)) return `${rating} (${formatSigned(Math.round(change))}).`;
  // If only another's rating fell, this was a newcomer's forfeit: the limit on gains from one
  // owner would have left all unchanged.
  if (!change && seats.some((other) => other.rating_before - other.rating_after > 0.01))
    return `${rating}. A newcomer's forfeit in the first moves earns no points.`;
  return `${rating}. It stays when the result was expected, or when one side has gained all that one rival can give.`;
}

/** Name the sound with which a match ends for a seat. @param {Result} result @param {number | null} seat */
export function resultSound({ winner }, seat) {
  if (winner === null || seat === null) return "end";
  return winner === seat ? "win" : "loss";
}

/**
 * @param {State} state
 * @param {Result} played
 * @param {Guide} guide
 * @param {any} record The match's history record, or null if it could not be fetched.
 * @param {AbortSignal} signal Aborts when the user leaves the page.
 */
export function outcomePanel(state, played, guide, record, signal) {
  // A match may be voided after its last state was sent.
  const result = record?.void ? { winner: null, reason: "void" } : played;
  const { seat, players, tournament } = state;
  const rating = seat !== null && record && ratingText(record.seats, seat);
  function playAgain() {
    if (seat === null || tournament) return null;
    if (players.length > 1) return new Rematch(state, signal).element;
    return sandboxAgainButton(state, record?.decks[seat] ?? undefined);
  }
  return h(
    "div",
    { class: `outcome ${seat !== null && result.winner === seat ? "won" : ""}` },
    h(
      "p",
      { "data-result": result.reason },
      h("strong", null, headline(state, result)),
      " ",
      endingText(result, players, guide, seat),
      scoreText(state, result, guide),
      rating,
    ),
    rankList(state, result),
    playAgain(),
  );
}

/**
 * Return the link that leads on from a finished match, and the button that saves it.
 * @param {State} state @param {Guide} guide @param {any} record As for `outcomePanel`.
 */
export function followUps({ match, tournament }, guide, record) {
  // The file holds every deck.
  const hasFile = !guide.deck || record?.decks.every(Boolean);
  return [
    tournament
      ? h("a", { class: "button", href: `/tournaments/${tournament}` }, "Tournament")
      : h("a", { class: "button", href: "/" }, "Lobby"),
    hasFile && downloadButton("Save", `/matches/${match}/replay`),
  ];
}

/**
 * Return a panel that says whether the revealed seed matches its commitment.
 * @param {State} last @param {string} commitment
 */
export function seedCheck(last, commitment) {
  const fits = seedMatchesCommitment(last, commitment);
  return h(
    "details",
    { class: fits ? "seed-check fits" : "seed-check failure" },
    h(
      "summary",
      null,
      icon(fits ? ICONS.check : ICONS.warning),
      fits ? " The seed fits its commitment" : " The seed does not fit its commitment",
    ),
    h(
      "p",
      null,
      "The server published a hash of its secret seed before the first move, and the seed after the last. Your browser has compared them. A fit shows that the deal was fixed in advance.",
    ),
    h("p", null, "Seed ", h("code", null, last.seed)),
    h("p", null, "Commitment ", h("code", null, commitment)),
  );
}
