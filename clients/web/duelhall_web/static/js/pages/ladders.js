import { api, path } from "../api.js";
import { ratingChart } from "../chart.js";
import { field, form, select, table } from "../controls.js";
import { h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { titles } from "../games.js";
import {
  momentIn,
  note,
  page,
  panel,
  queryOf,
  row,
  scrolling,
  tabs,
  tag,
  timeInput,
} from "../layout.js";
import { go } from "../router.js";
import { analysis } from "../standings/analysis.js";
import { admissionText } from "../standings/terms.js";
import { clockText, playerLink, timeOf } from "../words.js";

export const CHARTED = 5;

/** @param {string} name @param {string} ladder @param {Record<string, string>} [which] @returns {Promise<{name: string, points: Point[]}>} */
export const curveOf = async (name, ladder, which = {}) => ({
  name,
  ...(await api("GET", path`/players/${name}/ratings/${ladder}?` + new URLSearchParams(which))),
});

/** @type {Page} */
export async function laddersPage(wanted) {
  const asked = new URLSearchParams(location.search);
  const when = { season: asked.get("season") ?? "", until: asked.get("until") ?? "" };
  const [{ ladders }, title] = await Promise.all([api("GET", "/ladders"), titles()]);
  const address = path`/ladders/${wanted || ladders[0].name}`;
  const ladder = await api("GET", `${address}?${queryOf(when)}`);
  /** @param {any} each */
  const label = ({ name, game, clock }) =>
    clock && name !== game ? name : `${title(game)} · ${clock ? "bots" : "open"}`;
  const isFitted = asked.has("fit");
  const views = tabs("Views", [
    [`${address}?${queryOf(when)}`, "Live ratings", !isFitted],
    [`${address}?${queryOf({ ...when, fit: "1" })}`, "Fit and head to head", isFitted],
  ]);
  const { body } = page(
    "Ladders",
    tabs(
      "Ladders",
      ladders.map((/** @type {any} */ each) => [
        path`/ladders/${each.name}`,
        label(each),
        each.name === ladder.name,
      ]),
    ),
    about(ladder, title),
    chooser(ladder, when, isFitted),
    ladder.seasons[ladder.season - 1].recomputing &&
      note("These ratings are still being recomputed."),
    ladder.standings.length
      ? [views, await (isFitted ? analysis(address, when) : live(ladder, when))]
      : h("p", { class: "panel muted" }, "No rated match has finished on this ladder yet."),
  );
  return { title: `Ladder ${ladder.name}`, body };
}

/** @param {any} ladder @param {(game: string) => string} title */
function about(ladder, title) {
  const { name, game, clock, status, starts_at, ends_at, season } = ladder;
  return note(
    clock
      ? `The server pairs the bots that have joined, for ${title(game)} at ${clockText(clock)}. `
      : "Moved by rated challenges and the queue, for people and bots alike. ",
    admissionText(ladder),
    status === "upcoming" && ["It starts ", timeOf(starts_at), ". "],
    ends_at && [status === "closed" ? "It ended " : "It ends ", timeOf(ends_at), ". "],
    status === "paused" && "It is paused. ",
    h("a", { href: path`/history?ladder=${name}&season=${season}` }, "Its matches"),
  );
}

/** @param {any} ladder @param {Record<string, string>} when @param {boolean} isFitted */
function chooser({ name, season, seasons }, when, isFitted) {
  const numbers = seasons.map((/** @type {any} */ { number }) => [`${number}`, `${number}`]);
  const [which, until] = [select(numbers, `${season}`), timeInput(when.until)];
  const show = () =>
    go(
      path`/ladders/${name}?` +
        queryOf({ season: which.value, until: momentIn(until) ?? "", fit: isFitted ? "1" : "" }),
    );
  return h(
    "details",
    { class: "filters", open: seasons.length > 1 || !!when.until },
    h("summary", null, "Seasons and past standings"),
    form([field("Season", which), field("As of", until)], "Show", show),
  );
}

/** @param {any} ladder @param {Record<string, string>} when */
async function live(ladder, when) {
  /** @type {{name: string, rating: number, deviation: number, games: number, provisional: boolean}[]} */
  const standings = ladder.standings;
  const leaders = when.until ? [] : standings.slice(0, CHARTED);
  const curves = await Promise.all(
    leaders.map(({ name }) => curveOf(name, ladder.name, { season: ladder.season })),
  );
  const drawn = curves.filter(({ points }) => points.length);
  const rows = standings.map(({ name, rating, deviation, games, provisional }, place) => [
    place + 1,
    [playerLink(name), provisional && tag("provisional")],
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
      scrolling("Places", table(["Place", "Player", "Rating", "Games"], rows, "figures")),
      note("Places go by the low end of each rating's range. Provisional ratings come last."),
      row(
        downloadButton(
          "Download the standings",
          path`/ladders/${ladder.name}/export?` + queryOf(when),
        ),
      ),
    ),
    drawn.length > 0 && panel("The leaders' ratings", ratingChart(drawn)),
  );
}
