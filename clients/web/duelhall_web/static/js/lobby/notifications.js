// Shows banners for challenges, accepted invitations and tournament games, on every page.

import { button, PRIMARY } from "../controls.js";
import { fill, h } from "../dom.js";
import { loadGame } from "../games.js";
import { navigate, pageDrawn } from "../router.js";
import { socket } from "../socket.js";
import { setTitleAlert } from "../title.js";
import { withErrorToast, banner } from "../toast.js";
import { listText, termsText } from "../format.js";
import { acceptChallenge } from "./lazy-start.js";

/** The banner of each unanswered challenge, by its id. @type {Map<string, HTMLElement>} */
const banners = new Map();

/** Name a challenge's other opponents, and say which have accepted. @param {Challenge} offer */
function othersText({ players, accepted }) {
  const others = players
    .slice(1)
    .filter((name) => name !== socket.account?.name)
    .map((name) => (accepted.includes(name) ? `${name} (accepted)` : name));
  return others.length > 0 && `With ${listText(others)}`;
}

/** @param {Challenge} [offer] */
const needsAnswer = (offer) => !!offer && !offer.accepted.includes(socket.account?.name ?? "");

/** @param {Challenge} offer */
async function show(offer) {
  const { challenge, challenger } = offer;
  const { guide } = await loadGame(offer.rules);
  if (banners.has(challenge) || !needsAnswer(socket.challenges.get(challenge))) return;
  const element = banner([
    h("strong", null, `${challenger} challenges you to ${guide.title}`),
    h("p", { class: "others" }, othersText(offer)),
    h("p", { class: "muted" }, termsText(offer, guide)),
    h(
      "div",
      { class: "row" },
      button("Accept", () => acceptChallenge(offer), PRIMARY),
      button("Decline", () => socket.request("decline", { challenge })),
    ),
  ]);
  banners.set(challenge, element);
}

export function announceChallenges() {
  socket.messages.listen(
    withErrorToast(async (message) => {
      for (const [challenge, element] of banners) {
        const offer = socket.challenges.get(challenge);
        if (!offer || !needsAnswer(offer)) (element.remove(), banners.delete(challenge));
        else if (message.challenge === challenge)
          fill(/** @type {Element} */ (element.querySelector(".others")), othersText(offer));
      }
      if (message.type === "challenged") await show(message);
    }),
  );
}

/** Tells a host who is on another page that a friend is waiting at their invitation. */
export function announceAcceptances() {
  /** The server's message for each accepted invitation, by its id. @type {Map<string, string>} */
  const accepted = new Map();
  /** @type {HTMLElement[]} */
  let shown = [];
  function draw() {
    shown.forEach((element) => element.remove());
    shown = [...accepted]
      .filter(([invitation]) => location.pathname !== `/invite/${invitation}`)
      .map(([invitation, message]) => {
        const start = button("Start the match", () => navigate(`/invite/${invitation}`), PRIMARY);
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
  pageDrawn.listen(draw);
}

export function announceTournamentGames() {
  /** The banner of each tournament game, by match id. @type {Map<string, HTMLElement>} */
  const gameBanners = new Map();
  const dismiss = (/** @type {string} */ match) => gameBanners.get(match)?.remove();
  socket.messages.listen(({ type, tournament, match, seat, turn, result }) => {
    if (type !== "state" || !tournament || seat === null) return;
    const isElsewhere = ![`/match/${match}`, `/tournaments/${tournament}`].includes(
      location.pathname,
    );
    if (result || !isElsewhere) return dismiss(match);
    if (turn > 1 || gameBanners.has(match)) return;
    const link = h(
      "a",
      { ...PRIMARY, href: `/match/${match}`, onclick: () => dismiss(match) },
      "Play",
    );
    gameBanners.set(
      match,
      banner([
        h("strong", null, `Your game in ${tournament} has begun`),
        h("div", { class: "row" }, link),
      ]),
    );
  });
}
