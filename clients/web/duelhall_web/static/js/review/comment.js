// Says in words what the review makes of one move.

import { h } from "../dom.js";
import { isNotableLuck, luckMark, percent, verdictMark, VERDICTS } from "./marks.js";

/** @typedef {import("./fetch.js").ReviewedMove} ReviewedMove */

/** @param {ReviewedMove} move @param {MatchView} view */
export function commentOn(move, view) {
  const { turn, seat, best, chance, loss, luck, verdict } = move;
  const name = view.states[0].players[seat];
  const heading = verdict ? VERDICTS[verdict].name : loss ? "A fair move" : "A good move";
  const better = best
    ? ["Better: ", h("b", null, view.nameMove(best, turn)), "."]
    : "The better move would tell a secret.";
  const change = `The chance fell from ${percent(chance)} to ${percent(chance - loss)}. `;
  return [
    h(
      "p",
      { class: "comment-heading" },
      verdict && verdictMark(verdict),
      h("span", null, h("b", null, `${turn + 1}. ${heading}`), ` by ${name}`),
    ),
    verdict && h("p", null, change, better),
    !verdict && loss > 0 && best && h("p", null, "Slightly better: ", view.nameMove(best, turn), "."),
    isNotableLuck(move) &&
      h("p", null, luckMark(luck), ` came next, by ${luck > 0 ? "good" : "bad"} luck and not by choice.`),
  ];
}
