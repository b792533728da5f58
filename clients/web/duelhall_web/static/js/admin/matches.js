import { api, path } from "../api.js";
import { field, form } from "../controls.js";
import { h } from "../dom.js";
import { titles } from "../games.js";
import { panel, queryOf } from "../layout.js";
import { matchTable } from "../match-table.js";
import { go } from "../router.js";
import { actWithReason, item, list } from "./acts.js";

/** The button that settles a match, if anything is left to settle. @param {any} match */
function settle({ id, players, result, void: isVoid }) {
  if (isVoid || result?.reason === "aborted") return null;
  const [label, effect] = result
    ? ["Void", "It will count for nothing, for good. Ratings are recomputed."]
    : ["Abort", "It ends now, without a winner and unrated."];
  return actWithReason(label, players.join(" vs "), effect, (reason) =>
    api("POST", path`/admin/matches/${id}/${label.toLowerCase()}`, { reason }),
  );
}

export async function matchesSection() {
  const query = new URLSearchParams(location.search);
  const [player, id] = [query.get("player") ?? "", query.get("match") ?? ""];
  const [title, { matches: live }, found] = await Promise.all([
    titles(),
    api("GET", "/lobby"),
    id && api("GET", path`/matches/${id}`),
  ]);
  /** @param {any} match */
  const matchItem = (match) =>
    item(
      h("a", { href: `/match/${match.id}` }, match.players.join(" vs ")),
      `${title(match.game)}, ${match.void ? "void" : (match.result?.reason ?? "running")}`,
      settle(match),
    );
  const inputs = [id, player].map((value) => h("input", { value, autocapitalize: "none" }));
  function find() {
    const match = inputs[0].value.trim().split("#")[0].split("/").at(-1);
    return go(`/admin/matches?${queryOf({ match, player: inputs[1].value.trim() })}`);
  }
  const running = live.filter(
    (/** @type {any} */ { players }) => !player || players.includes(player),
  );
  return [
    h(
      "div",
      { class: "filters" },
      form(
        [field("A match's link or id", inputs[0]), field("Or a player", inputs[1])],
        "Find",
        find,
      ),
    ),
    found
      ? panel("That match", list([matchItem(found)], ""))
      : [
          panel("Running", list(running.map(matchItem), "None.")),
          panel("Finished", await matchTable({ player }, title, settle)),
        ],
  ];
}
