// A table of finished matches that loads a page at a time.

import { api } from "./api.js";
import { button, table, tableRow } from "./controls.js";
import { h, srOnly } from "./dom.js";
import { note } from "./layout.js";
import {
  hasCounted,
  ordinal,
  playerLink,
  ranksToShow,
  resultText,
  seatsByRank,
  timeElement,
} from "./format.js";

const PAGE_SIZE = 20;
const MAX_PAGE_SIZE = 200;
const MAX_CACHED_TABLES = 20;

/**
 * A table's rows, and where the user was when they followed one of its links.
 * @typedef {{address: string, listing: any, element?: HTMLElement, exit?: {link: number, scroll: number}}} LoadedTable
 */

/**
 * Recent tables, by the key stored in their entry of the browser's history.
 * @type {Map<number, LoadedTable>}
 */
const cachedTables = new Map();

/** @param {string} address @param {number} limit @param {string} [cursor] */
const fetchPage = (address, limit, cursor = "") =>
  api("GET", `${address}&${new URLSearchParams({ limit: String(limit), cursor })}`);

/**
 * Load the matches at `address`. Back and Forward return to the rows that were showing, however
 * many matches have finished since. A page that is redrawn in place reloads as many rows as it had.
 * @param {string} address A route that lists matches, with its query.
 * @returns {Promise<LoadedTable>}
 */
export async function loadMatches(address) {
  const key = history.state?.matchTable ?? Math.random();
  history.replaceState({ ...history.state, matchTable: key }, "");
  const earlier = cachedTables.get(key)?.address === address ? cachedTables.get(key) : undefined;
  if (earlier?.exit && !earlier.element?.isConnected) return earlier;
  const rows = Math.max(PAGE_SIZE, Math.min(earlier?.listing.matches.length ?? 0, MAX_PAGE_SIZE));
  const loaded = { address, listing: await fetchPage(address, rows) };
  cachedTables.set(key, loaded);
  if (cachedTables.size > MAX_CACHED_TABLES) cachedTables.delete([...cachedTables.keys()][0]);
  return loaded;
}

/**
 * Return a player's link, followed by their roster name if the listing has one.
 * @param {any} listing @param {string} name
 */
const namedPlayer = ({ roster_names = {} }, name) => [
  playerLink(name),
  Object.hasOwn(roster_names, name) && ` (${roster_names[name]})`,
];

/**
 * Return a match's players: by rank if three or more have finished, and otherwise by seat.
 * @param {any} listing @param {{players: string[], result: Result | null}} match
 */
export function matchPlayers(listing, { players, result }) {
  const ranks = ranksToShow(result);
  const muted = (/** @type {string} */ text) => h("span", { class: "muted" }, text);
  if (!result || !ranks)
    return players.map((name, seat) => [seat > 0 && muted(" vs "), namedPlayer(listing, name)]);
  return seatsByRank(players, result).map((seat, place) => [
    muted(`${place ? ", " : ""}${ordinal(ranks[seat])}\u00a0`),
    namedPlayer(listing, players[seat]),
  ]);
}

/**
 * @param {LoadedTable} loaded
 * @param {(game: string) => string} title
 * @param {(match: any) => Child} [actions]
 */
export function matchTable(loaded, title, actions) {
  const { address, listing, exit } = loaded;
  /** @param {any} match */
  function cells(match) {
    const { id, game, players, result, rated, tournament, finished_at } = match;
    return [
      matchPlayers(listing, match),
      [
        resultText(match),
        h("small", null, hasCounted(result) ? result.reason.replaceAll("-", " ") : "not counted"),
      ],
      [title(game), h("small", null, tournament ?? (rated ? "rated" : "unrated"))],
      timeElement(finished_at),
      [
        actions?.(match),
        " ",
        h(
          "a",
          { class: "button", href: `/match/${id}#play` },
          "Replay",
          srOnly(players.join(" vs ")),
        ),
      ],
    ];
  }
  if (!listing.matches.length) return note("No finished match fits.");
  const matches = table(
    ["Players", "Result", "Game", "Ended", srOnly("Replay")],
    listing.matches.map(cells),
    "matches",
  );
  async function showOlder() {
    const page = await fetchPage(address, PAGE_SIZE, listing.next);
    listing.matches.push(...page.matches);
    listing.roster_names = { ...listing.roster_names, ...page.roster_names };
    listing.next = page.next;
    matches.tBodies[0].append(...page.matches.map(cells).map(tableRow));
    more.hidden = !page.next;
  }
  const more = button("Older matches", showOlder, { hidden: !listing.next });

  const links = () => [...matches.querySelectorAll("a")];
  matches.onclick = ({ target }) => {
    const link = links().findIndex((each) => each.contains(/** @type {Node} */ (target)));
    if (link >= 0) loaded.exit = { link, scroll: scrollY };
  };
  // In the next frame, as the router scrolls each new page to its top.
  if (exit)
    requestAnimationFrame(() => {
      if (!matches.isConnected) return;
      links()[exit.link]?.focus({ preventScroll: true });
      scrollTo(0, exit.scroll);
    });
  return (loaded.element = h("div", { class: "stack" }, matches, more));
}
