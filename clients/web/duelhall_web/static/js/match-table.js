// Finished matches, a page at a time.

import { api } from "./api.js";
import { button, table, tableRow } from "./controls.js";
import { h, spoken } from "./dom.js";
import { note } from "./layout.js";
import { playerLink, resultText, timeOf } from "./words.js";

const PAGE = 20;
const LARGEST_PAGE = 200;
const MOST_REMEMBERED = 20;

/**
 * What a table showed, and where its reader was when they followed one of its links.
 * @typedef {{address: string, listing: any, element?: HTMLElement, left?: {link: number, scroll: number}}} Visit
 */

/** By the key that each entry of the browser's history holds. @type {Map<number, Visit>} */
const visits = new Map();

/** @param {string} address @param {number} limit @param {string} [cursor] */
const fetchPage = (address, limit, cursor = "") =>
  api("GET", `${address}&${new URLSearchParams({ limit: String(limit), cursor })}`);

/**
 * The matches at `address`. Back and Forward return to the rows that were showing, however many
 * matches have finished since. A page that is redrawn in place gets as many rows, afresh.
 * @param {string} address A route that lists matches, with its query. @returns {Promise<Visit>}
 */
export async function loadMatches(address) {
  const key = history.state?.matchTable ?? Math.random();
  history.replaceState({ ...history.state, matchTable: key }, "");
  const earlier = visits.get(key)?.address === address ? visits.get(key) : undefined;
  if (earlier?.left && !earlier.element?.isConnected) return earlier;
  const rows = Math.max(PAGE, Math.min(earlier?.listing.matches.length ?? 0, LARGEST_PAGE));
  const visit = { address, listing: await fetchPage(address, rows) };
  visits.set(key, visit);
  if (visits.size > MOST_REMEMBERED) visits.delete([...visits.keys()][0]);
  return visit;
}

/** A player's link, with who they are on a roster if the listing says. @param {any} listing @param {string} name */
export const namedPlayer = ({ roster_names = {} }, name) => [
  playerLink(name),
  Object.hasOwn(roster_names, name) && ` (${roster_names[name]})`,
];

/** @param {Visit} visit @param {(game: string) => string} title @param {(match: any) => Child} [actions] */
export function matchTable(visit, title, actions) {
  const { address, listing, left } = visit;
  /** @param {any} match */
  function cells(match) {
    const { id, game, players, result, rated, tournament, finished_at } = match;
    const [first, second] = players.map((/** @type {string} */ name) => namedPlayer(listing, name));
    const hasCounted = !["aborted", "void"].includes(result.reason);
    return [
      [first, h("span", { class: "muted" }, " vs "), second],
      [
        resultText(match),
        h("small", null, hasCounted ? result.reason.replaceAll("-", " ") : "not counted"),
      ],
      [title(game), h("small", null, tournament ?? (rated ? "rated" : "unrated"))],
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
  if (!listing.matches.length) return note("No finished match fits.");
  const matches = table(
    ["Players", "Result", "Game", "Ended", spoken("Replay")],
    listing.matches.map(cells),
    "matches",
  );
  async function showOlder() {
    const page = await fetchPage(address, PAGE, listing.next);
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
    if (link >= 0) visit.left = { link, scroll: scrollY };
  };
  // In the next frame, as the router scrolls each new page to its top.
  if (left)
    requestAnimationFrame(() => {
      if (!matches.isConnected) return;
      links()[left.link]?.focus({ preventScroll: true });
      scrollTo(0, left.scroll);
    });
  return (visit.element = h("div", { class: "stack" }, matches, more));
}
