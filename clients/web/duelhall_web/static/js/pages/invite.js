// The page of an invitation to a match, where the host and the friends wait for each other.
// In correspondence nobody needs to wait: a seat is kept when its player leaves the page.

import { api, path } from "../api.js";
import { button, copyField, PRIMARY } from "../controls.js";
import { confirmDeck } from "../decks/confirm.js";
import { fill, h } from "../dom.js";
import { loadGame } from "../games.js";
import { isChosenSeat, openMatchWhenStarted } from "../lobby/start-match.js";
import { HOW_TO_JOIN, isMember, fetchPolicy } from "../policy.js";
import { navigate } from "../router.js";
import { ensureAccount } from "../session.js";
import { socket } from "../socket.js";
import { listText, pluralize, termsText, timeElement, timeOfDay } from "../format.js";
import { withErrorToast } from "../toast.js";
import { signInButtons } from "./private.js";

const LOOPBACK = /^(localhost|127\..*|\[::1\])$/;

/** @type {Record<string, string>} */
const CLOSED_TEXTS = {
  expired: "This invitation has expired.",
  taken: "Someone else has taken this invitation up.",
  withdrawn: "This invitation has been withdrawn.",
};

/**
 * Say who is waiting at an invitation, and who is still needed.
 * @param {Invitation} invitation @param {string[]} present
 */
function attendanceText({ host, seats, clock }, present) {
  const free = seats - 1 - present.filter((name) => name !== host).length;
  const needed = [
    ...(present.includes(host) ? [] : [host]),
    ...(free > 0 ? [pluralize(free, "more player")] : []),
  ];
  return `${clock?.days ? "Playing" : "Here"}: ${listText(present)}.${needed.length ? ` Waiting for ${listText(needed)}.` : ""}`;
}

/** Tell the host how long the link works, and whether to stay. @param {Invitation} invitation */
function hostText({ clock, expires_at, listed, seats }) {
  if (clock?.days)
    return [
      listed && "The lobby shows your offer to everyone. ",
      ["The link works until ", timeElement(expires_at), ". "],
      "You need not stay: the match begins without you, and you find it in the lobby.",
    ];
  return [
    listed && "While you stay here, the lobby shows your offer to everyone. ",
    `The link works until ${timeOfDay(expires_at)}. `,
    `If you go to another page here, you are told when ${seats > 2 ? "a" : "your"} friend accepts.`,
  ];
}

/** @type {Page} */
export async function invitePage(id, signal) {
  const address = path`/invitations/${id}`;
  /** @type {Invitation} */
  const invitation = await api("GET", address);
  if (invitation.match) {
    navigate(`/match/${invitation.match}`, { replace: true });
    return { title: "Invitation", body: null };
  }
  /** @type {GameOnOffer} */
  const game = await api("GET", path`/games/${invitation.game}`);
  const isForSeveral = invitation.seats > 2;
  const isByDays = !!invitation.clock?.days;
  const { guide } = await loadGame(game.rules);
  const isHost = invitation.host === socket.account?.name;
  const action = h("div", { class: "stack", "aria-live": "polite" });

  /**
   * Wait at the invitation until the match starts or the invitation closes.
   * @param {Child} whileWaiting
   */
  async function attend(whileWaiting) {
    await ensureAccount();
    const waiting = new AbortController();
    openMatchWhenStarted((state) => state.challenge === id, waiting);
    const seated = attendanceText(invitation, [invitation.host, ...invitation.accepted]);
    const attendance = h("p", { hidden: !(isByDays && isForSeveral) }, isByDays && seated);
    socket.messages.listen((message) => {
      if (message.type === "invitation_waiting" && message.invitation === id)
        fill(attendance, attendanceText(invitation, message.waiting)).hidden = false;
    }, waiting.signal);
    const sendAttend = () => socket.request("attend", { invitation: id });
    signal.addEventListener("abort", () => (waiting.abort(), socket.send("leave_invitation")));
    await sendAttend().catch((refusal) => (waiting.abort(), Promise.reject(refusal)));
    /** @param {string} why */
    function end(why) {
      waiting.abort();
      const back = h("a", { class: "button", href: "/" }, "Back to the lobby");
      fill(action, h("p", { class: "failure" }, why), back);
    }
    socket.messages.listen(({ type, invitation, reason }) => {
      if (type === "invitation_closed" && invitation === id) end(CLOSED_TEXTS[reason]);
    }, waiting.signal);
    /** @param {import("../api.js").Refusal} refusal */
    const onRefusal = ({ code, message }) => code === "unavailable" || end(message);
    socket.status.listen((up) => up && sendAttend().catch(onRefusal), waiting.signal);
    fill(action, !isByDays && h("div", { class: "pulse" }), attendance, whileWaiting);
  }

  const withdraw = () => api("DELETE", address).then(() => navigate("/"));
  if (isHost) {
    await attend([
      h("p", null, hostText(invitation)),
      copyField(`Link for your ${isForSeveral ? "friends" : "friend"}`, location.href),
      LOOPBACK.test(location.hostname) &&
        h(
          "p",
          { class: "muted" },
          "This address works on this computer only. For your network, start Duelhall with ",
          h("code", null, "--host 0.0.0.0"),
          " and open the address that it prints.",
        ),
      button("Withdraw the invitation", withdraw),
    ]);
  } else {
    const waitingText = h(
      "p",
      null,
      isForSeveral
        ? "The match starts when every seat is taken."
        : !isByDays && `Waiting for ${invitation.host}. The match starts when they are here too.`,
      isByDays && " You need not stay.",
    );
    const whileWaiting = [waitingText, isByDays && button("Give up the seat", withdraw)];
    const accept = async () => (await confirmDeck(invitation)) && attend(whileWaiting);
    const policy = socket.account ? null : await fetchPolicy();
    const mustSignIn = policy && policy.registration !== "open";
    fill(
      action,
      h("p", null, guide.summary),
      mustSignIn
        ? [h("p", null, HOW_TO_JOIN[policy.registration]), signInButtons(policy)]
        : button("Accept and play", accept, PRIMARY),
    );
    if (invitation.accepted.includes(socket.account?.name ?? "")) await attend(whileWaiting);
    else if (isChosenSeat(id) && !mustSignIn) withErrorToast(accept)();
  }
  const title =
    isHost && invitation.listed
      ? `Find ${isForSeveral ? "opponents" : "an opponent"} for ${game.title}`
      : isHost
        ? `Invite ${isForSeveral ? `${invitation.seats - 1} friends` : "a friend"} to ${game.title}`
        : `${invitation.host} invites you to ${game.title}`;
  const terms = h(
    "p",
    { class: "muted" },
    isForSeveral && `${invitation.seats} players · `,
    termsText({ ...invitation, rated: invitation.rated && isMember() }, guide),
    invitation.rated && ". A match with a guest is never rated.",
  );
  return {
    title,
    body: h("section", { class: "panel notice" }, h("h1", null, title), terms, action),
  };
}
