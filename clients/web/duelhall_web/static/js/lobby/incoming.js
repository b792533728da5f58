// Challenges, accepted invitations and tournaments' games, which show on whatever page is open.

import { button, PRIMARY } from "../controls.js";
import { h } from "../dom.js";
import { loadGame } from "../games.js";
import { go, visits } from "../router.js";
import { socket } from "../socket.js";
import { setTitleAlert } from "../title.js";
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
      button("Accept", () => accept(offer), PRIMARY),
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

/** Tells a host who is on another page that a friend is waiting at their invitation. */
export function announceAcceptances() {
  /** What the server said, by invitation. @type {Map<string, string>} */
  const accepted = new Map();
  /** @type {HTMLElement[]} */
  let shown = [];
  function draw() {
    shown.forEach((note) => note.remove());
    shown = [...accepted]
      .filter(([invitation]) => location.pathname !== `/invite/${invitation}`)
      .map(([invitation, message]) => {
        const start = button("Start the match", () => go(`/invite/${invitation}`), PRIMARY);
        return banner([h("strong", null, message), h("div", { class: "row" }, start)]);
      });
    setTitleAlert("invitation", shown.length ? "Invitation accepted" : "");
  }
  socket.messages.listen(({ type, code, invitation, message }) => {
    if (type === "welcome") accepted.clear();
    else if (code === "invitation_accepted") accepted.set(invitation, message);
    else if (code === "invitation_left") accepted.delete(invitation);
    else return;
    draw();
  });
  visits.listen(draw);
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
