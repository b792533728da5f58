// Lists a hosted bot's recent matches, each with its log.

import { path } from "../api.js";
import { button } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { ordinal, ranksToShow, resultText, timeElement } from "../format.js";
import { note, scrollRegion } from "../layout.js";
import { showMatchLog } from "./logs.js";
import { sizeText } from "./sizes.js";

/**
 * @typedef {object} LogSummary
 * @property {string} match
 * @property {string} game
 * @property {string} version
 * @property {string[]} players
 * @property {number} seat
 * @property {Result | null} result
 * @property {number} size
 * @property {string} written_at
 */

/** @param {LogSummary} log */
function outcomeText({ players, seat, result }) {
  const rank = ranksToShow(result)?.[seat];
  if (rank) return `Came ${ordinal(rank)}`;
  if (result?.winner == null) return resultText({ players, result });
  return result.winner === seat ? "Won" : "Lost";
}

/** @param {string} bot @param {LogSummary[]} logs @param {(game: string) => string} title */
export function matchLogList(bot, logs, title) {
  const items = logs.map((log) => {
    const { match, game, version, players, seat, size, written_at } = log;
    const rivals = players.filter((_, each) => each !== seat).join(", ");
    const href = path`/match/${match}`;
    return h(
      "li",
      null,
      h(
        "span",
        null,
        h("a", { href, "data-key": href }, `${outcomeText(log)} against ${rivals}`),
        h("small", null, `${title(game)} · ${version} · `, timeElement(written_at)),
      ),
      button(
        ["Log", srOnly(`against ${rivals},`), h("small", null, size ? sizeText(size) : "empty")],
        () => showMatchLog(bot, match),
        { "data-key": match },
      ),
    );
  });
  return items.length
    ? scrollRegion("Recent matches", h("ul", { class: "list match-logs" }, items))
    : note("After each match, what the bot wrote to standard error is kept here, for you alone.");
}
