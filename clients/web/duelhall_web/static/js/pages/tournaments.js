// The Tournaments page: the list of tournaments, and one tournament's check-in and live results.

import { api, path } from "../api.js";
import { button, PRIMARY, table } from "../controls.js";
import { confirmDeck } from "../decks/confirm.js";
import { fill, h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { loadTitleLookup } from "../games.js";
import { note, page, panel, row, scrollRegion, tag } from "../layout.js";
import { poll } from "../polling.js";
import { navigate } from "../router.js";
import { ensureAccount } from "../session.js";
import { socket } from "../socket.js";
import { bracket, crossTable, pointsText, roundList } from "../standings/bracket.js";
import { entryRulesText } from "../standings/entry-rules.js";
import { capitalize, clockText, pluralize, playerLink, timeElement } from "../format.js";

const REFRESH_MS = 2000;
// A large cross-table costs the server more, so it is fetched less often.
const EXTRA_MS_PER_PAIRING = 5;

const TIE_BREAKS = {
  "round-robin": "Ties go by points among those level, then Sonneborn-Berger, then wins.",
  swiss: "Ties go by Buchholz, the sum of the rivals' points, then Sonneborn-Berger, then wins.",
  knockout: "A tie goes on to two more games, twice if need be, and then to the better seed.",
};

/** The last columns of each format's standings: their headings, by field. */
const LAST_COLUMNS = {
  "round-robin": { among_equals: "Among equals", sonneborn_berger: "Sonneborn-Berger" },
  swiss: { byes: "Byes", buchholz: "Buchholz", sonneborn_berger: "Sonneborn-Berger" },
  knockout: { seed: "Seed" },
};

/** @param {string} format */
const formatText = (format) => capitalize(format.replace("-", " "));

/** @type {Page} */
export async function tournamentsPage(name, signal) {
  const title = await loadTitleLookup();
  if (name) return tournamentPage(name, title, signal);
  const { tournaments } = await api("GET", "/tournaments");
  const rows = tournaments.map((/** @type {any} */ { name, game, format, status, starts_at }) => [
    [h("a", { href: path`/tournaments/${name}` }, name), tag(status, status === "running")],
    [title(game), h("small", null, formatText(format))],
    timeElement(starts_at),
  ]);
  return page(
    "Tournaments",
    h(
      "div",
      { class: "panel" },
      rows.length
        ? table(["Name", "Game", "Start"], rows, "")
        : note("No operator has announced one yet."),
    ),
  );
}

/** @param {string} name @param {(game: string) => string} title @param {AbortSignal} signal */
async function tournamentPage(name, title, signal) {
  const content = h("div", { class: "stack" });
  let shown = "";
  async function refresh() {
    const report = await api("GET", path`/tournaments/${name}`);
    if (shown !== (shown = JSON.stringify(report))) {
      const scrollPositions = [...content.querySelectorAll(".scroll-region")].map((box) => [
        box.scrollLeft,
        box.scrollTop,
      ]);
      fill(
        content,
        tournamentDescription(report, title),
        checkInPanel(report, refresh),
        results(report),
      );
      content
        .querySelectorAll(".scroll-region")
        .forEach((box, n) => box.scrollTo(scrollPositions[n]?.[0], scrollPositions[n]?.[1]));
    }
    return report;
  }
  let report = await refresh();
  const isOver = () => !["upcoming", "running"].includes(report.status);
  poll(
    async () => (report = await refresh()),
    () => (isOver() ? null : REFRESH_MS + EXTRA_MS_PER_PAIRING * report.pairings.length),
    signal,
  );
  socket.messages.listen(({ type, tournament, seat, turn, match, result }) => {
    const isOwn = type === "state" && tournament === report.name && seat !== null;
    if (isOwn && !turn && !result) navigate(`/match/${match}`);
  }, signal);
  return page(report.name, content);
}

/** @param {any} report @param {(game: string) => string} title */
function tournamentDescription(report, title) {
  const { name, game, format, games, rounds, seats, clock, status, starts_at, absence_ms } = report;
  return note(
    tag(status, status === "running"),
    ` ${formatText(format)} of ${title(game)}, ${pluralize(games, "game")} for each pairing at ${clockText(clock)}. `,
    rounds &&
      `It has ${pluralize(rounds, "round")}, as long as nobody must repeat a pairing or a bye. `,
    seats > 2 && `Each match seats ${seats}, and a player scores the share of rivals beaten. `,
    ["Start: ", timeElement(starts_at), ". "],
    entryRulesText(report),
    TIE_BREAKS[/** @type {keyof typeof TIE_BREAKS} */ (format)],
    ` Whoever is away for ${absence_ms / 1000} s forfeits until they are back. `,
    h("a", { href: path`/history?tournament=${name}` }, "Its matches"),
  );
}

/** @param {any} report @param {() => Promise<unknown>} refresh */
function checkInPanel({ name, game, status, starts_at, check_in_ms, standings }, refresh) {
  if (status !== "upcoming") return null;
  const isIn = standings.some((/** @type {any} */ player) => player.name === socket.account?.name);
  /**
   * Return a function that sends a `check_in` or `check_out` request.
   * @param {string} request
   */
  const sender = (request) => async () => {
    await ensureAccount();
    if (request === "check_in" && !(await confirmDeck({ game }))) return;
    await socket.request(request, { tournament: name });
    await refresh();
  };
  return panel(
    "Check-in",
    h(
      "p",
      null,
      "It opens ",
      timeElement(new Date(Date.parse(starts_at) - check_in_ms).toISOString()),
      ". Keep this page open, and it takes you to your games.",
    ),
    row(
      isIn
        ? button("Check out", sender("check_out"))
        : button("Check in", sender("check_in"), PRIMARY),
    ),
    note(
      "For a bot: ",
      h("code", null, `duelhall bot run FILE --url ${location.origin} --tournament ${name}`),
      ". A hosted bot enters from its own page, under ",
      h("a", { href: "/bots" }, "Bots"),
      ".",
    ),
    h("p", null, `Checked in: ${standings.length}`),
    row(standings.map((/** @type {any} */ player) => playerLink(player.name))),
  );
}

/** @param {any} report */
function results({ name, format, seats, status, standings, pairings }) {
  if (!pairings.length) return null;
  const isKnockout = format === "knockout";
  const last = LAST_COLUMNS[/** @type {keyof typeof LAST_COLUMNS} */ (format)];
  const rows = standings.map((/** @type {any} */ each) => [
    each.place,
    [
      playerLink(each.name),
      isKnockout && status === "running" && (each.out ? tag("out") : tag("still in", true)),
    ],
    h("b", null, pointsText(each.points)),
    `${each.wins}–${each.draws}–${each.losses}`,
    each.forfeits || "",
    ...Object.keys(last).map((figure) => pointsText(each[figure])),
  ]);
  const headings = ["Place", "Player", "Points", "W–D–L", "Forfeits", ...Object.values(last)];
  const names = standings.map((/** @type {any} */ each) => each.name);
  return [
    isKnockout
      ? panel("Bracket", bracket(pairings))
      : format === "round-robin" && seats === 2
        ? panel("Cross-table", crossTable(names, pairings))
        : panel("Rounds", roundList(pairings)),
    panel(
      "Standings",
      scrollRegion("Places", table(headings, rows, "numeric")),
      row(downloadButton("Download the standings", path`/tournaments/${name}/export`)),
    ),
  ];
}
