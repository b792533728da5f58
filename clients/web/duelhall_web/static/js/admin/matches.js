// The admin page's Matches section: find a match, then abort or void it.

import { api, path } from "../api.js";
import { field, form } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { loadTitleLookup } from "../games.js";
import { note, panel, toQuery } from "../layout.js";
import { loadMatches, matchPlayers, matchTable } from "../match-table.js";
import { navigate } from "../router.js";
import { actionButtonWithReason, listItem, actionList } from "./action-lists.js";

/**
 * Return Abort for a running match, Void for a finished one, or null if it does not count.
 * @param {any} match
 */
function abortOrVoidButton({ id, players, result, void: isVoid }) {
  if (isVoid || result?.reason === "aborted") return null;
  const [label, effect] = result
    ? [
        "Void",
        "It will count for nothing, for good. This changes the ratings and marks of its ladder, even after the deadline.",
      ]
    : ["Abort", "It ends now, without a winner and unrated."];
  return actionButtonWithReason(label, players.join(" vs "), effect, (reason) =>
    api("POST", path`/admin/matches/${id}/${label.toLowerCase()}`, { reason }),
  );
}

export async function matchesSection() {
  const query = new URLSearchParams(location.search);
  const [player, id] = [query.get("player") ?? "", query.get("match") ?? ""];
  const [title, found] = await Promise.all([
    loadTitleLookup(),
    loadMatches(`/admin/matches?${toQuery({ search: id || player })}`),
  ]);
  /** @param {any} match */
  function runningItem(match) {
    return listItem(
      matchPlayers(found.listing, match),
      title(match.game),
      abortOrVoidButton(match),
      h(
        "a",
        { class: "button", href: `/match/${match.id}` },
        "Watch",
        srOnly(match.players.join(" vs ")),
      ),
    );
  }
  const inputs = [
    h("input", { value: id, autocapitalize: "none" }),
    h("input", { value: player, maxlength: 64, autocapitalize: "none" }),
  ];
  function find() {
    const match = inputs[0].value.trim().split("#")[0].split("/").at(-1)?.slice(0, 64);
    return navigate(`/admin/matches?${toQuery({ match, player: inputs[1].value.trim() })}`);
  }
  const { running, more_running } = found.listing;
  return [
    h(
      "div",
      { class: "filters" },
      form(
        [
          field("A match's link or id", inputs[0]),
          field("Or a player, or a roster's name, email or id", inputs[1]),
        ],
        "Find",
        find,
      ),
    ),
    panel(
      "Running",
      actionList(running.map(runningItem), "None."),
      more_running && note(`These are the latest ${running.length}. Search to find the others.`),
    ),
    panel("Finished", matchTable(found, title, abortOrVoidButton)),
  ];
}
