// What each player lost by error and gained by luck, and the moves that lost most.

import { button } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { sideOf } from "../sides.js";
import { hasLuck } from "./chances.js";
import { percent, signedPercent, verdictMark, VERDICTS } from "./marks.js";

/** @typedef {import("./fetch.js").ReviewedMove} ReviewedMove */

const WORST_MOVES = 3;

/** @param {ReviewedMove[]} moves @param {"loss" | "luck"} field */
const total = (moves, field) => moves.reduce((sum, move) => sum + move[field], 0);

/**
 * Return a table with a row for each player. Choosing a name calls `onChoose`.
 * @param {MatchView} view
 * @param {ReviewedMove[]} moves
 * @param {(seat: number) => void} onChoose
 */
export function playerTable({ states, table }, moves, onChoose) {
  const verdicts = /** @type {(keyof typeof VERDICTS)[]} */ (Object.keys(VERDICTS));
  const showsLuck = hasLuck(moves);
  const heading = (/** @type {Child} */ text, /** @type {string=} */ title = undefined) =>
    h("th", { scope: "col", title }, text);
  const rows = states[0].players.map((name, seat) => {
    const own = moves.filter((move) => move.seat === seat);
    const onchange = () => onChoose(seat);
    const checked = seat === table.near;
    const radio = h("input", { type: "radio", name: "reviewed-seat", checked, onchange });
    const label = h("label", null, radio, h("span", { class: "side-mark" }), h("span", null, name));
    return h(
      "tr",
      { class: sideOf(seat, table.near) },
      h("th", { scope: "row" }, label),
      verdicts.map((each) => h("td", null, own.filter((move) => move.verdict === each).length)),
      h("td", null, signedPercent(-total(own, "loss"))),
      showsLuck && h("td", null, signedPercent(total(own, "luck"))),
    );
  });
  const head = h(
    "tr",
    null,
    heading(srOnly("Player")),
    verdicts.map((each) => heading(verdictMark(each))),
    heading("Error", "The chance that the player's choices gave away, added up"),
    showsLuck && heading("Luck", "What draws and hidden cards gave or took, added up"),
  );
  return h("table", { class: "review-players" }, h("thead", null, head), h("tbody", null, rows));
}

/**
 * Return a button for each of the moves that lost most.
 * @param {ReviewedMove[]} moves One seat's. @param {(move: ReviewedMove) => void} onChoose
 */
export function worstMoves(moves, onChoose) {
  const errors = moves.filter((move) => move.verdict).sort((one, other) => other.loss - one.loss);
  if (!errors.length) return h("p", { class: "muted" }, "No move lost much.");
  return errors
    .slice(0, WORST_MOVES)
    .map((move) =>
      button(
        [move.verdict && verdictMark(move.verdict), `Move ${move.turn + 1}`],
        () => onChoose(move),
        { title: `It lost ${percent(move.loss)}. Show the better move.` },
      ),
    );
}
