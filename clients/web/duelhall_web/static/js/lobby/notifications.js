// Shows banners for challenges, accepted invitations and matches that begin, on every page.

import { button, PRIMARY } from "../controls.js";
import { fill, h } from "../dom.js";
import { loadGame } from "../games.js";
import { navigate, pageDrawn } from "../router.js";
import { socket } from "../socket.js";
import { setTitleAlert } from "../title.js";
import { withErrorToast, banner, toast } from "../toast.js";
import { listText, opponentsOf, termsText } from "../format.js";
import { acceptChallenge } from "./lazy-start.js";

/** The unanswered challenges that have a banner, by id. @type {Map<string, HTMLElement>} */
const banners = new Map();

/** Name a challenge's other opponents, and say which have accepted. @param {Challenge} offer */
function othersText({ players, accepted }) {
  const others = players
    .slice(1)
    .filter((name) => name !== socket.account?.name)
    .map((name) => (accepted.includes(name) ? `${name} (accepted)` : name));
  return others.length > 0 && `With ${listText(others)}`;
}

/** @param {Challenge} offer */
export const needsAnswer = (offer) => !offer.accepted.includes(socket.account?.name ?? "");

/** The correspondence challenges that wait in the lobby's list. @type {WeakSet<Challenge>} */
const putOff = new WeakSet();

/** The page of a finished match shows its rematch itself. @param {Challenge} [offer] */
const needsBanner = (offer) =>
  !!offer &&
  needsAnswer(offer) &&
  !putOff.has(offer) &&
  location.pathname !== `/match/${offer.rematch}`;

/** @param {Challenge} offer */
async function show(offer) {
  const { challenge, challenger, rematch, clock } = offer;
  const { guide } = await loadGame(offer.rules);
  if (banners.has(challenge) || !needsBanner(socket.challenges.get(challenge))) return;
  const wish = rematch ? "wants a rematch in" : "challenges you to";
  const element = banner([
    h("strong", null, `${challenger} ${wish} ${guide.title}`),
    h("p", { class: "others" }, othersText(offer)),
    h("p", { class: "muted" }, termsText(offer, guide)),
    h(
      "div",
      { class: "row" },
      button("Accept", () => acceptChallenge(offer), PRIMARY),
      button("Decline", () => socket.request("decline", { challenge })),
      !!clock?.days && button("Later", () => (putOff.add(offer), drawChallenges())),
    ),
  ]);
  banners.set(challenge, element);
}

const drawChallenges = withErrorToast(async () => {
  for (const [challenge, element] of banners)
    if (!needsBanner(socket.challenges.get(challenge)))
      (element.remove(), banners.delete(challenge));
  const unseen = [...socket.challenges.values()].filter(({ challenge }) => !banners.has(challenge));
  await Promise.all(unseen.filter(needsBanner).map(show));
});

export function announceChallenges() {
  socket.messages.listen((message) => {
    const offer = socket.challenges.get(message.challenge);
    const others = banners.get(message.challenge)?.querySelector(".others");
    if (offer && others) fill(others, othersText(offer));
    // One that is sent again at every visit, or that the lobby lists anyway, must not interrupt.
    const isListed = !socket.isUp || location.pathname === "/";
    if (message.type === "challenged" && message.clock?.days && isListed) putOff.add(message);
    drawChallenges();
  });
  pageDrawn.listen(drawChallenges);
}

/** Says that a correspondence match has begun, without opening it. */
export function announceCorrespondence() {
  /** @type {Set<string>} */
  const known = new Set();
  socket.messages.listen((state) => {
    if (state.type !== "state" || state.seat === null || !state.clock?.days) return;
    // Those that come before the connection is up were running already.
    const isNew = !known.has(state.match) && socket.isUp && !state.result;
    known.add(state.match);
    if (!isNew) return;
    const link = h("a", { href: `/match/${state.match}` }, "Open it");
    toast(h("p", null, `Your match against ${listText(opponentsOf(state))} has begun. `, link));
  });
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
