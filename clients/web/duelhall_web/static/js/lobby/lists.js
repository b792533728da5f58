// The lobby's lists: the user's matches and invitations, matches to watch, and who is online.

import { api, path } from "../api.js";
import { button } from "../controls.js";
import { h, icon, srOnly } from "../dom.js";
import { ICONS } from "../icons.js";
import { socket } from "../socket.js";
import { clockText, playerLink, resultText, timeOfDay } from "../format.js";

/** @typedef {(game: string) => string} Title */
/** @typedef {{id: string, game: string, players: string[], result: Result}} Finished */

/**
 * Return a titled list. With no rows it shows `empty`, or is left out if that is not given.
 * @param {string} title @param {Child[]} rows @param {string} [empty]
 */
const listPanel = (title, rows, empty) =>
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

/** @param {string} href @param {string} verb @param {string} what */
const link = (href, verb, what) =>
  h("a", { class: "button", href, "data-key": href }, verb, srOnly(what));

/** @param {string} href @param {string[]} players @param {string} detail @param {string} verb */
const matchRow = (href, players, detail, verb) => [
  h("span", null, players.join(" vs "), h("small", null, detail)),
  link(href, verb, players.join(" vs ")),
];

/** @param {Title} title */
export function ownMatches(title) {
  const rows = [...socket.running.values()].map(({ match, players, game, legal, seat, out }) => {
    const isOut = out?.some((each) => each.seat === seat);
    const status = isOut ? "you are out" : legal.length ? "your move" : "their move";
    return matchRow(
      `/match/${match}`,
      players,
      `${title(game)} · ${status}`,
      isOut ? "Watch" : "Resume",
    );
  });
  return listPanel("Your matches", rows);
}

/** @param {Invitation[]} invitations @param {Title} title @param {() => unknown} onChange */
export function ownInvitations(invitations, title, onChange) {
  const rows = invitations.map(({ id, game, seats, clock, expires_at }) => {
    const withdraw = () => api("DELETE", path`/invitations/${id}`).finally(onChange);
    const detail = `${seats > 2 ? `${seats} players · ` : ""}${clockText(clock)} · until ${timeOfDay(expires_at)}`;
    return [
      h("span", null, title(game), h("small", null, detail)),
      h(
        "div",
        { class: "row end" },
        link(`/invite/${id}`, "Open", title(game)),
        button(["Withdraw", srOnly(title(game))], withdraw, { "data-key": id }),
      ),
    ];
  });
  return listPanel("Your invitations", rows);
}

/**
 * @param {Lobby["matches"]} live
 * @param {Finished[]} recent Shown when no match is live.
 * @param {Title} title
 */
export function watchList(live, recent, title) {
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
