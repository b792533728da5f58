import { api, path } from "../api.js";
import { field, form } from "../controls.js";
import { h, spoken } from "../dom.js";
import { titles } from "../games.js";
import { note, panel, queryOf } from "../layout.js";
import { loadMatches, matchTable, namedPlayer } from "../match-table.js";
import { go } from "../router.js";
import { actWithReason, item, list } from "./acts.js";

/** The button that settles a match, if anything is left to settle. @param {any} match */
function settle({ id, players, result, void: isVoid }) {
  if (isVoid || result?.reason === "aborted") return null;
  const [label, effect] = result
    ? [
        "Void",
        "It will count for nothing, for good. This changes the ratings and marks of its ladder, even after the deadline.",
      ]
    : ["Abort", "It ends now, without a winner and unrated."];
  return actWithReason(label, players.join(" vs "), effect, (reason) =>
    api("POST", path`/admin/matches/${id}/${label.toLowerCase()}`, { reason }),
  );
}

export async function matchesSection() {
  const query = new URLSearchParams(location.search);
  const [player, id] = [query.get("player") ?? "", query.get("match") ?? ""];
  const [title, found] = await Promise.all([
    titles(),
    loadMatches(`/admin/matches?${queryOf({ search: id || player })}`),
  ]);
  /** @param {any} match */
  function runningItem(match) {
    const [first, second] = match.players.map((/** @type {string} */ name) =>
      namedPlayer(found.listing, name),
    );
    return item(
      [first, second && [" vs ", second]],
      title(match.game),
      settle(match),
      h(
        "a",
        { class: "button", href: `/match/${match.id}` },
        "Watch",
        spoken(match.players.join(" vs ")),
      ),
    );
  }
  const inputs = [
    h("input", { value: id, autocapitalize: "none" }),
    h("input", { value: player, maxlength: 64, autocapitalize: "none" }),
  ];
  function find() {
    const match = inputs[0].value.trim().split("#")[0].split("/").at(-1)?.slice(0, 64);
    return go(`/admin/matches?${queryOf({ match, player: inputs[1].value.trim() })}`);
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
      list(running.map(runningItem), "None."),
      more_running && note(`These are the latest ${running.length}. Search to find the others.`),
    ),
    panel("Finished", matchTable(found, title, settle)),
  ];
}
