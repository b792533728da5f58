// Finished matches, a page at a time.

import { api } from "./api.js";
import { button, table, tableRow } from "./controls.js";
import { h, spoken } from "./dom.js";
import { playerLink, timeOf } from "./words.js";

const PAGE = 20;

/** @param {Record<string, string>} filters @param {(game: string) => string} title @param {(match: any) => Child} [actions] */
export async function matchTable(filters, title, actions) {
  /** @param {any} match */
  function cells(match) {
    const { id, game, players, result, rated, tournament, finished_at } = match;
    return [
      [playerLink(players[0]), h("span", { class: "muted" }, " vs "), playerLink(players[1])],
      [
        result.winner === null ? "No winner" : `${players[result.winner]} won`,
        h("small", null, result.reason.replace("-", " ")),
      ],
      [
        title(game),
        h("small", null, match.void ? "void" : (tournament ?? (rated ? "rated" : "unrated"))),
      ],
      timeOf(finished_at),
      [
        actions?.(match),
        " ",
        h(
          "a",
          { class: "button", href: `/match/${id}#play` },
          "Replay",
          spoken(players.join(" vs ")),
        ),
      ],
    ];
  }
  const fetchPage = (cursor = "") =>
    api("GET", `/matches?${new URLSearchParams({ ...filters, limit: String(PAGE), cursor })}`);

  let page = await fetchPage();
  if (!page.matches.length) return h("p", { class: "muted" }, "No finished match fits.");
  const matches = table(
    ["Players", "Result", "Game", "Ended", spoken("Replay")],
    page.matches.map(cells),
    "matches",
  );
  const more = button(
    "Older matches",
    async () => {
      page = await fetchPage(page.next);
      matches.tBodies[0].append(...page.matches.map(cells).map(tableRow));
      more.hidden = !page.next;
    },
    { hidden: !page.next },
  );
  return h("div", { class: "stack" }, matches, more);
}
