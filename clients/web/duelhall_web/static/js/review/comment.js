// Says in words what the review makes of one move.

import { h } from "../dom.js";
import { isNotableLuck, luckMark, percent, verdictMark, VERDICTS } from "./marks.js";

/** @typedef {import("./fetch.js").ReviewedMove} ReviewedMove */

/** @param {ReviewedMove} judged @param {MatchView} view */
export function commentOn(judged, view) {
  const { turn, seat, move, best, chance, loss, luck, verdict } = judged;
  const heading = verdict ? VERDICTS[verdict].name : loss ? "A fair move" : "A good move";
  const by = ` by ${view.states[0].players[seat]}`;
  const named = (/** @type {string} */ each) => h("b", null, view.nameMove(each, turn));
  const error = [
    `Played: ${move ? view.nameMove(move, turn) : "a secret move"}`,
    ` (${percent(chance)} to ${percent(chance - loss)}). `,
    best ? ["Better: ", named(best), "."] : "The better move would tell a secret.",
  ];
  return [
    h(
      "p",
      { class: "comment-heading" },
      verdict && verdictMark(verdict),
      h("span", null, h("b", null, `${turn + 1}. ${heading}`), by),
    ),
    verdict && h("p", null, error),
    !verdict && loss > 0 && best && h("p", null, "Slightly better: ", named(best), "."),
    isNotableLuck(judged) &&
      h("p", null, luckMark(luck), ` by ${luck > 0 ? "good" : "bad"} luck afterwards.`),
  ];
}
