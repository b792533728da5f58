// Other players' challenges and tournaments' games, which show on whatever page is open.

import { button, PRIMARY } from "../controls.js";
import { h } from "../dom.js";
import { loadGame } from "../games.js";
import { socket } from "../socket.js";
import { attempt, banner } from "../toast.js";
import { termsText } from "../words.js";
import { accept } from "./seeking.js";

/** By challenge. @type {Map<string, HTMLElement>} */
const banners = new Map();

/** @param {Challenge} offer */
async function show(offer) {
  const { challenge, challenger } = offer;
  const { guide } = await loadGame(offer.rules);
  if (banners.has(challenge) || !socket.challenges.has(challenge)) return;
  const note = banner([
    h("strong", null, `${challenger} challenges you to ${guide.title}`),
    h("p", { class: "muted" }, termsText(offer, guide)),
    h(
      "div",
      { class: "row" },
      button("Accept", () => accept(challenge), PRIMARY),
      button("Decline", () => socket.request("decline", { challenge })),
    ),
  ]);
  banners.set(challenge, note);
}

export function answerChallenges() {
  socket.messages.listen(
    attempt(async (message) => {
      for (const [challenge, note] of banners)
        if (!socket.challenges.has(challenge)) (note.remove(), banners.delete(challenge));
      if (message.type === "challenged") await show(message);
    }),
  );
}

export function announceTournamentGames() {
  /** By match. @type {Map<string, HTMLElement>} */
  const calls = new Map();
  const dismiss = (/** @type {string} */ match) => calls.get(match)?.remove();
  socket.messages.listen(({ type, tournament, match, seat, turn, result }) => {
    if (type !== "state" || !tournament || seat === null) return;
    const isElsewhere = ![`/match/${match}`, `/tournaments/${tournament}`].includes(
      location.pathname,
    );
    if (result || !isElsewhere) return dismiss(match);
    if (turn > 1 || calls.has(match)) return;
    const link = h(
      "a",
      { ...PRIMARY, href: `/match/${match}`, onclick: () => dismiss(match) },
      "Play",
    );
    calls.set(
      match,
      banner([
        h("strong", null, `Your game in ${tournament} has begun`),
        h("div", { class: "row" }, link),
      ]),
    );
  });
}
