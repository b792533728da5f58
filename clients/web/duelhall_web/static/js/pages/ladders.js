// The Ladders page: a ladder's live ratings or its season's fit, now or at an earlier time.

import { api, path } from "../api.js";
import { ratingChart } from "../rating-chart.js";
import { field, form, select, table } from "../controls.js";
import { h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { loadTitleLookup } from "../games.js";
import {
  readTimeInput,
  note,
  page,
  panel,
  toQuery,
  row,
  scrollRegion,
  tabs,
  tag,
  timeInput,
} from "../layout.js";
import { navigate } from "../router.js";
import { analysisPanels } from "../standings/analysis.js";
import { isDefaultLadder } from "../standings/default-ladders.js";
import { entryRulesText } from "../standings/entry-rules.js";
import { clockText, playerLink, timeElement } from "../format.js";

export const MAX_CHART_LINES = 5;

/**
 * @param {string} name
 * @param {string} ladder
 * @param {Record<string, string>} [which]
 * @returns {Promise<{name: string, points: Point[]}>}
 */
export const fetchRatingHistory = async (name, ladder, which = {}) => ({
  name,
  ...(await api("GET", path`/players/${name}/ratings/${ladder}?` + new URLSearchParams(which))),
});

/** @type {Page} */
export async function laddersPage(wanted) {
  const query = new URLSearchParams(location.search);
  const period = { season: query.get("season") ?? "", until: query.get("until") ?? "" };
  const [{ ladders }, title] = await Promise.all([api("GET", "/ladders"), loadTitleLookup()]);
  const address = path`/ladders/${wanted || ladders[0].name}`;
  const ladder = await api("GET", `${address}?${toQuery(period)}`);
  const isFitted = query.has("fit");
  const views = tabs("Views", [
    [`${address}?${toQuery(period)}`, "Live ratings", !isFitted],
    [`${address}?${toQuery({ ...period, fit: "1" })}`, "Fit and head to head", isFitted],
  ]);
  const { body } = page(
    "Ladders",
    ladderTabs(ladders, ladder, title),
    ladderDescription(ladder, title),
    seasonChooser(ladder, period, isFitted),
    ladder.seasons[ladder.season - 1].recomputing &&
      note("These ratings are still being recomputed."),
    ladder.standings.length
      ? [
          views,
          await (isFitted
            ? analysisPanels(address, period, ladder.seats)
            : liveStandings(ladder, period)),
        ]
      : h("p", { class: "panel muted" }, "No rated match has finished on this ladder yet."),
  );
  return { title: `Ladder ${ladder.name}`, body };
}

/**
 * Return a tab for each game, and under them one for each ladder of the current game.
 * @param {Ladder[]} ladders @param {Ladder} current @param {(game: string) => string} title
 */
function ladderTabs(ladders, current, title) {
  const ofGame = (/** @type {string} */ game) =>
    ladders.filter((each) => each.game === game).sort((one, other) => one.seats - other.seats);
  const siblings = ofGame(current.game);
  const hasSizes = siblings.some(({ seats }) => seats > 2);
  /** @param {Ladder} each */
  function label(each) {
    const name = !isDefaultLadder(each) ? each.name : each.clock ? "Bots" : "Open";
    return hasSizes ? `${name} · ${each.seats} players` : name;
  }
  const games = [...new Set(ladders.map(({ game }) => game))];
  return [
    tabs(
      "Games",
      games.map((game) => [
        path`/ladders/${ofGame(game)[0].name}`,
        title(game),
        game === current.game,
      ]),
    ),
    tabs(
      "Ladders",
      siblings.map((each) => [
        path`/ladders/${each.name}`,
        label(each),
        each.name === current.name,
      ]),
    ),
  ];
}

/** @param {any} ladder @param {(game: string) => string} title */
function ladderDescription(ladder, title) {
  const { name, game, seats, clock, status, starts_at, ends_at, season } = ladder;
  return note(
    clock
      ? `The server pairs the bots that have joined, for ${title(game)} at ${clockText(clock)}. `
      : "Moved by rated challenges and the queue, for people and bots alike. ",
    seats > 2 && `Each match has ${seats} players, and OpenSkill rates them by their ranks. `,
    entryRulesText(ladder),
    status === "upcoming" && ["It starts ", timeElement(starts_at), ". "],
    ends_at && [status === "closed" ? "It ended " : "It ends ", timeElement(ends_at), ". "],
    status === "paused" && "It is paused. ",
    h("a", { href: path`/history?ladder=${name}&season=${season}` }, "Its matches"),
  );
}

/** @param {any} ladder @param {Record<string, string>} period @param {boolean} isFitted */
function seasonChooser({ name, season, seasons }, period, isFitted) {
  const numbers = seasons.map((/** @type {any} */ { number }) => [`${number}`, `${number}`]);
  const [which, until] = [select(numbers, `${season}`), timeInput(period.until)];
  const show = () =>
    navigate(
      path`/ladders/${name}?` +
        toQuery({
          season: which.value,
          until: readTimeInput(until) ?? "",
          fit: isFitted ? "1" : "",
        }),
    );
  return h(
    "details",
    { class: "filters", open: seasons.length > 1 || !!period.until },
    h("summary", null, "Seasons and past standings"),
    form([field("Season", which), field("As of", until)], "Show", show),
  );
}

/** @param {any} ladder @param {Record<string, string>} period */
async function liveStandings(ladder, period) {
  /** @type {{name: string, rating: number, deviation: number, games: number, provisional: boolean, hosted: boolean}[]} */
  const standings = ladder.standings;
  const leaders = period.until ? [] : standings.slice(0, MAX_CHART_LINES);
  const curves = await Promise.all(
    leaders.map(({ name }) => fetchRatingHistory(name, ladder.name, { season: ladder.season })),
  );
  const drawn = curves.filter(({ points }) => points.length);
  const rows = standings.map(({ name, rating, deviation, games, provisional, hosted }, place) => [
    place + 1,
    [playerLink(name), hosted && tag("hosted"), provisional && tag("provisional")],
    [
      h("b", null, Math.round(rating)),
      h("span", { class: "muted" }, ` ± ${Math.round(2 * deviation)}`),
    ],
    games,
  ]);
  return h(
    "div",
    { class: "columns" },
    panel(
      "Standings",
      scrollRegion("Places", table(["Place", "Player", "Rating", "Games"], rows, "numeric")),
      note("Places go by the low end of each rating's range. Provisional ratings come last."),
      row(
        downloadButton(
          "Download the standings",
          path`/ladders/${ladder.name}/export?` + toQuery(period),
        ),
      ),
    ),
    drawn.length > 0 && panel("The leaders' ratings", ratingChart(drawn)),
  );
}
