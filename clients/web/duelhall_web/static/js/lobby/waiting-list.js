// The lobby's row of players who are waiting for opponents, each with a button to join them.

import { button } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { listText, pluralize } from "../format.js";
import { isMember } from "../policy.js";
import { joinQueue, takeSeat } from "./start-match.js";

/** @param {Waiting["players"][number]} player */
function playerText({ name, kind, rating }) {
  const figure = rating && `${rating.rating}${rating.provisional ? "?" : ""}`;
  const remarks = [kind === "bot" && "bot", figure].filter(Boolean).join(", ");
  return remarks ? `${name} (${remarks})` : name;
}

/** @param {Waiting} waiting @param {import("./lists.js").GameTexts} texts */
function joinButton(waiting, texts) {
  const { invitation, game, seats, players, rated } = waiting;
  const join = () => (invitation ? takeSeat(invitation) : joinQueue(waiting, rated, () => null));
  const free = pluralize(Math.max(1, seats - players.length), "free seat");
  const terms = texts.terms({ ...waiting, rated: rated && isMember() });
  const label = [
    h(
      "span",
      null,
      srOnly("Join "),
      h("b", null, listText(players.slice(0, seats - 1).map(playerText))),
      h("small", null, terms, seats > 2 && ` · ${free}`),
    ),
    h("span", { class: "join", "aria-hidden": true }, "Join"),
  ];
  return button(label, join, { "data-key": invitation ?? `${game} ${seats}` });
}

/**
 * Return the row's content. It is as tall when empty, so that the cards below it do not move.
 * @param {Waiting[]} waiting @param {import("./lists.js").GameTexts} texts
 */
export const waitingList = (waiting, texts) =>
  waiting.length
    ? waiting.map((each) => h("li", null, joinButton(each, texts)))
    : h("li", { class: "muted" }, "Nobody is waiting any more.");
