// The lobby's lists of matches to watch and of who is online, and the parts of all its lists.

import { button } from "../controls.js";
import { h, icon, srOnly } from "../dom.js";
import { ICONS } from "../icons.js";
import { socket } from "../socket.js";
import { playerLink, resultText } from "../format.js";

/** @typedef {{title: (game: string) => string, terms: (terms: Terms) => string}} GameTexts */
/** @typedef {{id: string, game: string, players: string[], result: Result}} Finished */

/**
 * Return a titled list. With no rows it shows `empty`, or is left out if that is not given.
 * @param {string} title @param {Child[]} rows @param {string} [empty]
 */
export const listPanel = (title, rows, empty) =>
  (rows.length > 0 || !!empty) &&
  h(
    "section",
    { class: "panel" },
    h("h2", null, title),
    rows.length
      ? h(
          "ul",
          { class: "list" },
          rows.map((row) => h("li", null, row)),
        )
      : h("p", { class: "muted" }, empty),
  );

/** @param {string} href @param {string} verb @param {string} what @param {object} [style] */
export const link = (href, verb, what, style) =>
  h("a", { class: "button", href, "data-key": href, ...style }, verb, srOnly(what));

/** @param {string} href @param {string[]} players @param {string} detail @param {string} verb */
const matchRow = (href, players, detail, verb) => [
  h("span", null, players.join(" vs "), h("small", null, detail)),
  link(href, verb, players.join(" vs ")),
];

/**
 * @param {Lobby["matches"]} live
 * @param {Finished[]} recent Shown when no match is live.
 * @param {GameTexts} texts
 */
export function watchList(live, recent, { title }) {
  const watched = live.map(({ id, players, game, turn }) =>
    matchRow(`/match/${id}`, players, `${title(game)} · move ${turn + 1}`, "Watch"),
  );
  const replayed = recent.map(({ id, players, game, result }) => {
    const detail = `${title(game)} · ${resultText({ players, result })}`;
    return matchRow(`/match/${id}#play`, players, detail, "Replay");
  });
  return (
    listPanel("Recent matches", replayed) ||
    listPanel("Live now", watched, "Nobody is playing at the moment.")
  );
}

/** @param {OnlinePlayer[]} players @param {(player: OnlinePlayer) => unknown} onChallenge */
export function onlineList(players, onChallenge) {
  const rows = players
    .filter(({ name }) => name !== socket.account?.name)
    .map((player) => [
      h(
        "span",
        null,
        playerLink(player.name),
        player.kind === "bot" && [" ", icon(ICONS.bot), srOnly("a bot")],
        player.hosted && [" ", h("span", { class: "tag" }, "hosted")],
      ),
      button(["Challenge", srOnly(player.name)], () => onChallenge(player), {
        "data-key": player.name,
      }),
    ]);
  return listPanel("Online", rows, "Nobody else is here. Invite a friend with a link.");
}
