// The lobby's lists of the user's own matches, challenges and invitations.

import { api, path } from "../api.js";
import { button, PRIMARY } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { clockText, durationText, listText, opponentsOf, timeOfDay } from "../format.js";
import { socket } from "../socket.js";
import { acceptChallenge } from "./lazy-start.js";
import { link, listPanel } from "./lists.js";
import { needsAnswer } from "./notifications.js";
import { awaitingMove, timeLeft } from "./own-turns.js";

/** @typedef {import("./lists.js").GameTexts} GameTexts */

// In correspondence, less time than this is shown as a warning.
const URGENT_MS = 6 * 3600_000;

/** @param {Child} name @param {Child} detail @param {Child[]} actions */
const row = (name, detail, ...actions) => [
  h("span", null, name, h("small", null, detail)),
  h("div", { class: "row end" }, actions),
];

/** @param {State} state @param {GameTexts} texts */
function matchRow(state, texts) {
  const { match, game, legal, seat, out, clock } = state;
  const opponents = listText(opponentsOf(state));
  const isOut = out?.some((each) => each.seat === seat);
  const isDue = legal.length > 0 && !!opponents;
  const detail = [h("span", null, texts.title(game))];
  if (isOut) detail.push(h("span", null, " · you are out"));
  else if (clock && opponents) {
    const [ms, left] = [timeLeft(state), `${durationText(timeLeft(state))} left`];
    const style = { class: isDue && !!clock.days && ms < URGENT_MS && "urgent" };
    detail.push(h("span", null, " · "), h("span", style, isDue ? left : `they have ${left}`));
  }
  const name = opponents ? `vs ${opponents}` : "Sandbox";
  const verb = isOut ? "Watch" : isDue ? "Play" : "Open";
  return row(name, detail, link(`/match/${match}`, verb, name, isDue ? PRIMARY : {}));
}

/** @param {Challenge} offer @param {GameTexts} texts */
function challengeRow(offer, texts) {
  const { challenge, challenger, players, rematch } = offer;
  const others = players.slice(1).filter((name) => name !== socket.account?.name);
  const decline = () => socket.request("decline", { challenge });
  return row(
    [challenger, others.length > 0 && `, with ${listText(others)}`, rematch && ": a rematch"],
    texts.terms(offer),
    button(["Accept", srOnly(challenger)], () => acceptChallenge(offer), {
      ...PRIMARY,
      "data-key": `accept ${challenge}`,
    }),
    button(["Decline", srOnly(challenger)], decline, { "data-key": challenge }),
  );
}

/** @param {Invitation} invitation @param {GameTexts} texts @param {() => unknown} onChange */
function invitationRow(invitation, texts, onChange) {
  const { id, host, game, seats, clock, expires_at, challenged, accepted, listed } = invitation;
  const title = texts.title(game);
  const awaited = challenged.filter((name) => !accepted.includes(name));
  const detail = [
    awaited.length > 0 && `waiting for ${listText(awaited)}`,
    listed && "open to anyone",
    seats > 2 && !awaited.length && `${seats} players`,
    clockText(clock),
    !clock?.days && `until ${timeOfDay(expires_at)}`,
  ];
  const withdraw = () => api("DELETE", path`/invitations/${id}`).finally(onChange);
  const verb = host === socket.account?.name ? "Withdraw" : "Leave";
  return row(
    title,
    detail.filter(Boolean).join(" · "),
    !challenged.length && link(`/invite/${id}`, "Open", title),
    button([verb, srOnly(title)], withdraw, { "data-key": id }),
  );
}

/**
 * Return a panel for each list that is not empty.
 * @param {Invitation[]} invitations @param {GameTexts} texts @param {() => unknown} onChange
 */
export function ownLists(invitations, texts, onChange) {
  const due = awaitingMove();
  const others = [...socket.running.values()].filter((state) => !due.includes(state));
  // A live challenge has a banner.
  const challenges = [...socket.challenges.values()].filter(
    (offer) => offer.clock?.days && needsAnswer(offer),
  );
  /** @param {State[]} states */
  const matchRows = (states) => states.map((state) => matchRow(state, texts));
  return [
    listPanel("Your turn", matchRows(due)),
    listPanel(
      "Challenges to you",
      challenges.map((offer) => challengeRow(offer, texts)),
    ),
    listPanel(due.length ? "Your other matches" : "Your matches", matchRows(others)),
    listPanel(
      "Your invitations",
      invitations.map((invitation) => invitationRow(invitation, texts, onChange)),
    ),
  ];
}
