// The History page: finished matches, with filters, a summary and exports.

import { api } from "../api.js";
import { checkbox, field, form, select, table } from "../controls.js";
import { fill, h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { listGames, loadTitleLookup } from "../games.js";
import { readTimeInput, note, page, toQuery, row, timeInput } from "../layout.js";
import { loadMatches, matchTable } from "../match-table.js";
import { navigate } from "../router.js";
import { currentName } from "../session.js";
import { socket } from "../socket.js";
import { withErrorToast } from "../toast.js";
import { capitalize } from "../format.js";

const RESULTS = ["win", "loss", "draw", "aborted", "void"];
const ALWAYS_SHOWN = ["player", "game", "ladder"];

/** @type {Page} */
export async function historyPage() {
  const query = new URLSearchParams(location.search);
  for (const side of ["player", "opponent"]) query.set(side, currentName(query.get(side) ?? ""));
  const [games, { ladders }, title] = await Promise.all([
    listGames(),
    api("GET", "/ladders"),
    loadTitleLookup(),
  ]);
  /** @param {string} name @param {object} [properties] */
  const textFilter = (name, properties) =>
    h("input", { value: query.get(name), maxlength: 64, autocapitalize: "none", ...properties });
  /** @param {string} name @param {[string, string][]} choices */
  function menuFilter(name, choices) {
    const chosen = query.get(name) ?? "";
    // A link may name what the menu lacks, such as one of OpenSpiel's games.
    if (chosen && !choices.some(([value]) => value === chosen)) choices.push([chosen, chosen]);
    return select([["", "Any"], ...choices], chosen);
  }
  /** @type {Record<string, HTMLInputElement | HTMLSelectElement>} */
  const controls = {
    player: textFilter("player"),
    game: menuFilter(
      "game",
      games.map(({ id, title }) => [id, title]),
    ),
    ladder: menuFilter(
      "ladder",
      ladders.map((/** @type {{name: string}} */ { name }) => [name, name]),
    ),
    opponent: textFilter("opponent"),
    seats: textFilter("seats", { type: "number", min: 2, max: 8 }),
    version: textFilter("version"),
    season: textFilter("season", { type: "number", min: 1, max: 1_000_000 }),
    tournament: textFilter("tournament"),
    result: menuFilter(
      "result",
      RESULTS.map((result) => [result, capitalize(result)]),
    ),
    reason: textFilter("reason", { placeholder: "such as timeout" }),
    card: textFilter("card", { placeholder: "its name, such as Colossus" }),
    since: timeInput(query.get("since")),
    until: timeInput(query.get("until")),
  };
  const names = Object.keys(controls);
  const filters = Object.fromEntries(
    toQuery(Object.fromEntries(names.map((name) => [name, query.get(name) ?? ""]))),
  );
  /** @param {any} control */
  const valueOf = (control) =>
    control.type === "datetime-local" ? readTimeInput(control) : control.value.trim();
  const typedFilters = () =>
    Object.fromEntries(names.map((name) => [name, valueOf(controls[name])]));
  const apply = () => navigate(`/history?${toQuery(typedFilters())}`);
  const labelled = (/** @type {string} */ name) => field(capitalize(name), controls[name]);
  const rest = names.filter((name) => !ALWAYS_SHOWN.includes(name));
  const more = h(
    "details",
    { open: rest.some((name) => filters[name]) },
    h("summary", null, "More filters"),
    h("div", { class: "fields" }, rest.map(labelled)),
    note(
      "Version, result and card are the player's. With an opponent alone, they are those of whoever played against that opponent. With neither, the result is the first seat's. A win is first place alone, and a draw is a shared first place.",
    ),
  );
  const found = await loadMatches(`/matches?${toQuery(filters)}`);
  return page(
    "History",
    h("div", { class: "filters" }, form([ALWAYS_SHOWN.map(labelled), more], "Filter", apply)),
    h(
      "div",
      { class: "panel stack" },
      found.listing.unsearched > 0 && note(unsearchedText(found.listing.unsearched)),
      matchTable(found, title),
    ),
    summaryPanel(filters),
    exportButtons(typedFilters),
  );
}

/** @param {number} count */
const unsearchedText = (count) =>
  `${count} old ${count === 1 ? "match" : "matches"} could not be searched by card, as the record of the cards was pruned with the moves.`;

/**
 * Return the summary. It is fetched only when opened, as that reads every match.
 * @param {Record<string, string>} filters
 */
function summaryPanel(filters) {
  const content = h("div", { class: "stack" });
  /** @param {string} heading @param {[string, any][]} rows */
  const counts = (heading, rows) =>
    table(
      [heading, "Matches", "Wins", "Draws", "Losses"],
      rows.map(([label, { wins, draws, losses }]) => [
        label,
        wins + draws + losses,
        wins,
        draws,
        losses,
      ]),
      "numeric",
    );
  async function count() {
    const { matches, uncounted, seats, reasons } = await api(
      "GET",
      `/history/summary?${toQuery(filters)}`,
    );
    const subject =
      filters.player ?? (filters.opponent ? `the opponents of ${filters.opponent}` : "seat 0");
    fill(
      content,
      note(`${matches} matches, ${uncounted} of them aborted or void.`),
      counts(
        "Seat",
        seats.map((/** @type {any} */ results, /** @type {number} */ seat) => [
          seat ? `${seat}` : "0, moves first",
          results,
        ]),
      ),
      counts(
        `Ending, for ${subject}`,
        Object.entries(reasons).map(([reason, results]) => [reason.replaceAll("-", " "), results]),
      ),
    );
  }
  const box = h(
    "details",
    { class: "panel" },
    h("summary", null, "By seat and kind of victory"),
    content,
  );
  box.ontoggle = withErrorToast(() => box.open && count());
  return box;
}

/** @param {() => Record<string, string>} filters Returns the form's values, applied or not. */
function exportButtons(filters) {
  const more = { moves: "", decks: "" };
  /** @param {string} label @param {keyof typeof more} name */
  const option = (label, name) => checkbox(label, false, (on) => (more[name] = on ? "true" : ""));
  /** @param {string} format */
  const address = (format) => () => `/history/export?${toQuery({ ...filters(), ...more, format })}`;
  return row(
    downloadButton("Download CSV", address("csv")),
    downloadButton("Download JSON Lines", address("jsonl")),
    option("With moves", "moves"),
    !!socket.account?.operator && option("With decks", "decks"),
  );
}
