// A player's page: their record in each game, their ratings and their matches.

import { api, path } from "../api.js";
import { ratingChart } from "../rating-chart.js";
import { table } from "../controls.js";
import { h } from "../dom.js";
import { loadTitleLookup } from "../games.js";
import { panel, scrollRegion, tag } from "../layout.js";
import { loadMatches, matchTable } from "../match-table.js";
import { currentName } from "../session.js";
import { socket } from "../socket.js";
import { playerLink } from "../format.js";
import { MAX_CHART_LINES, fetchRatingHistory } from "./ladders.js";

const UNNAMED = "no version";

/** @param {string} name @param {string} ladder @param {any[]} versions */
function versionTable(name, ladder, versions) {
  const rows = versions.map(({ version, rating, deviation, provisional, wins, draws, losses }) => [
    [
      version
        ? h(
            "a",
            { href: path`/history?player=${name}&ladder=${ladder}&version=${version}` },
            version,
          )
        : UNNAMED,
      provisional && tag("provisional"),
    ],
    `${Math.round(rating)} ± ${Math.round(2 * deviation)}`,
    `${wins}–${draws}–${losses}`,
  ]);
  return scrollRegion(
    `Versions on ${ladder}`,
    table(["Version", "Rating", "W–D–L"], rows, "numeric"),
  );
}

/** @type {Page} */
export async function profilePage(given) {
  const wanted = currentName(given);
  if (wanted !== given) history.replaceState(history.state, "", path`/players/${wanted}`);
  const [profile, title] = await Promise.all([
    api("GET", path`/players/${wanted}`),
    loadTitleLookup(),
  ]);
  const { name, kind, owner, hosted } = profile;
  /** @param {string} ladder */
  async function ratingPanel(ladder) {
    const [curve, { versions }] = await Promise.all([
      fetchRatingHistory(name, ladder),
      api("GET", path`/players/${name}/versions/${ladder}`),
    ]);
    const latest = curve.points.at(-1);
    const heading = [
      h("a", { href: path`/ladders/${ladder}` }, ladder),
      latest && ` ${Math.round(latest.rating)}`,
    ];
    if (!latest) return null;
    if (versions.length < 2) return panel(heading, ratingChart([curve]));
    const curves = await Promise.all(
      versions.slice(0, MAX_CHART_LINES).map(async (/** @type {any} */ { version }) => ({
        ...(await fetchRatingHistory(name, ladder, { version: version ?? "" })),
        name: version ?? UNNAMED,
      })),
    );
    return panel(heading, ratingChart(curves), versionTable(name, ladder, versions));
  }
  const records = profile.records.map((/** @type {any} */ { game, wins, draws, losses }) =>
    h(
      "p",
      { class: "panel record" },
      h("b", null, title(game)),
      ` ${wins} won · ${draws} drawn · ${losses} lost`,
    ),
  );
  const since = new Date(profile.created_at).toLocaleDateString([], { dateStyle: "long" });
  const who =
    kind === "human"
      ? "Playing"
      : owner
        ? [hosted ? "A hosted bot by " : "A bot by ", playerLink(owner), ", playing"]
        : "A house bot, playing";
  const isOwn = !!owner && owner === socket.account?.name;
  const manageLink = h("a", { href: path`/bots/${name}` }, "Its uploads and logs");
  const body = h(
    "div",
    { class: "page stack" },
    h(
      "div",
      null,
      h("h1", null, name),
      h("p", { class: "muted" }, who, ` since ${since}.`, isOwn && [" ", manageLink]),
    ),
    h("div", { class: "columns" }, records),
    h("div", { class: "columns" }, await Promise.all(profile.ladders.map(ratingPanel))),
    h(
      "section",
      { class: "panel" },
      h("h2", null, "Matches"),
      matchTable(await loadMatches(path`/matches?player=${name}`), title),
    ),
  );
  return { title: name, body };
}
