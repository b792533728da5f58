// The ways to start a match: a challenge, the queue, an invitation and the sandbox. Each waits in a
// dialog and opens the match when it begins.

import { api } from "../api.js";
import { button, dialog, PRIMARY } from "../controls.js";
import { confirmDeck } from "../decks/confirm.js";
import { fill, h, sleep } from "../dom.js";
import { isMember } from "../policy.js";
import { navigate } from "../router.js";
import { ensureAccount } from "../session.js";
import { socket } from "../socket.js";
import { withErrorToast, toast } from "../toast.js";
import { listText } from "../format.js";
import { offerStored } from "./lazy-start.js";
import { queueTermsText } from "./queue-terms.js";

// A bot accepts well within this time, so nobody sees a dialog flash by.
const DIALOG_DELAY_MS = 400;
const BOT_OFFER_MS = 4000;

/**
 * Open the first new match that `isWanted` accepts, even one that began while the socket was down.
 * @param {(state: State) => boolean} isWanted
 * @param {AbortController} waiting Aborted when the match is found.
 * @param {(state: State) => void} [onStart] Called with the first state, before the match opens.
 */
export function openMatchWhenStarted(isWanted, waiting, onStart) {
  const known = new Set(socket.running.keys());
  socket.messages.listen((message) => {
    if (message.type !== "state" || message.seat === null || known.has(message.match)) return;
    if (message.result || !isWanted(message)) return;
    waiting.abort();
    onStart?.(message);
    if (location.pathname !== `/match/${message.match}`) navigate(`/match/${message.match}`);
  }, waiting.signal);
}

/**
 * Show a dialog until `waiting` aborts. Closing it calls `cancel` and aborts `waiting`.
 * @param {string} title
 * @param {Child} content
 * @param {AbortController} waiting
 * @param {() => void} [cancel]
 */
function showWaiting(title, content, waiting, cancel) {
  if (waiting.signal.aborted) return;
  const box = dialog(
    title,
    h("div", { class: "pulse" }),
    content,
    button("Cancel", () => box.close()),
  );
  waiting.signal.addEventListener("abort", () => box.close());
  box.addEventListener("close", () => waiting.signal.aborted || (cancel?.(), waiting.abort()));
}

/**
 * Send a request, and abort `waiting` if it is refused.
 * @param {AbortController} waiting @param {string} type @param {object} fields
 */
async function requestOrAbort(waiting, type, fields) {
  try {
    return await socket.request(type, fields);
  } catch (refusal) {
    waiting.abort();
    throw refusal;
  }
}

/** Return a string that is equal for the same names in any order. @param {string[]} names */
const namesKey = (names) => String(names.map((name) => name.toLowerCase()).sort());

/**
 * Say why a challenge has closed.
 * @param {{reason: string, by?: string, message?: string}} closed
 * @param {string[]} awaited Those who had not accepted.
 */
function closedText({ reason, by, message }, awaited) {
  const who = by ?? listText(awaited);
  if (reason === "declined") return `${who} declined${message ? `: ${message}` : ""}.`;
  if (reason === "withdrawn") return "The challenge has been withdrawn.";
  if (by) return `${by} has gone offline.`;
  return who ? `${who} did not answer.` : "The challenge has expired.";
}

/**
 * Follow a challenge's answers until `waiting` aborts, which it does if the challenge closes.
 * Return the text that says who has accepted.
 * @param {string} challenge
 * @param {string[]} opponents
 * @param {string[]} accepted Those who have accepted already.
 * @param {AbortController} waiting
 */
function followAnswers(challenge, opponents, accepted, waiting) {
  const text = h("p", { role: "status" });
  const awaited = () =>
    opponents.filter((name) => !accepted.some((each) => namesKey([each]) === namesKey([name])));
  function draw() {
    const others = accepted.filter((name) => name !== socket.account?.name);
    const news = `${listText(others)} ${others.length > 1 ? "have" : "has"} accepted. `;
    const wait = awaited().length
      ? `Waiting for ${listText(awaited())} to accept.`
      : "Starting the match.";
    fill(text, others.length > 0 && news, wait);
  }
  const giveUp = (/** @type {string} */ why) => (waiting.abort(), toast(why));
  socket.messages.listen((message) => {
    if (message.challenge !== challenge) return;
    if (message.type === "challenge_closed") giveUp(closedText(message, awaited()));
    if (message.type === "challenge_accepted") ((accepted = message.accepted), draw());
  }, waiting.signal);
  draw();
  return text;
}

/** Abort `waiting` if the connection drops, as its challenge then ends. @param {AbortController} waiting */
function abortOnDisconnection(waiting) {
  socket.status.listen(() => {
    waiting.abort();
    toast("The connection dropped, and the challenge with it.");
  }, waiting.signal);
}

/**
 * Challenge players, and wait for their answers unless the match is by correspondence.
 * @param {string[]} opponents @param {Offer} offer
 * @param {(state: State) => void} [onStart] Called with the first state, before the match opens.
 */
export async function challenge(opponents, { seats: _, ...offer }, onStart) {
  await ensureAccount();
  if (!(await confirmDeck(offer))) return;
  if (offer.clock?.days) {
    await socket.request("challenge", { ...offer, opponents });
    offerStored.emit(null);
    return toast(`Your challenge waits for ${listText(opponents)}. You need not stay.`);
  }
  const everyone = namesKey([socket.account?.name ?? "", ...opponents]);
  const waiting = new AbortController();
  openMatchWhenStarted(
    (state) =>
      state.game === offer.game && namesKey(state.players) === everyone && !state.clock?.days,
    waiting,
    onStart,
  );
  const { challenge } = await requestOrAbort(waiting, "challenge", { ...offer, opponents });
  // However the wait ends, no challenge is left behind. Withdrawing a spent one does nothing.
  waiting.signal.addEventListener("abort", () => socket.send("withdraw", { challenge }));
  const answers = followAnswers(challenge, opponents, [], waiting);
  abortOnDisconnection(waiting);
  await sleep(DIALOG_DELAY_MS, waiting.signal);
  showWaiting("Challenge sent", answers, waiting);
}

/**
 * Accept a challenge. In a live match, wait in a dialog for any opponents who have not.
 * @param {Challenge} offer
 */
export async function acceptChallenge(offer) {
  // A rematch is played with the same deck.
  if (!offer.rematch && !(await confirmDeck(offer))) return;
  const { challenge, players, accepted, clock } = offer;
  const waiting = new AbortController();
  const [opponents, agreed] = [players.slice(1), [...accepted, socket.account?.name ?? ""]];
  openMatchWhenStarted((state) => state.challenge === challenge, waiting);
  const answers = followAnswers(challenge, opponents, agreed, waiting);
  await requestOrAbort(waiting, "accept", { challenge });
  if (opponents.every((name) => agreed.includes(name))) return;
  if (clock?.days) {
    if (!waiting.signal.aborted) toast("The match begins when the others have accepted.");
    return waiting.abort();
  }
  abortOnDisconnection(waiting);
  await sleep(DIALOG_DELAY_MS, waiting.signal);
  showWaiting("Challenge accepted", answers, waiting, () => socket.send("decline", { challenge }));
}

/**
 * Wait in the queue, rejoining after a reconnection, and offer a bot if nobody comes.
 * @param {Offer} offer @param {boolean} hasLadder @param {() => (() => unknown) | null} getBotAction
 */
export async function joinQueue({ game, deck, seats = 2 }, hasLadder, getBotAction) {
  await ensureAccount();
  if (!(await confirmDeck({ game, deck }))) return;
  const waiting = new AbortController();
  /** @type {Lobby} */
  const lobby = await api("GET", "/lobby");
  const wasEmpty = !lobby.queues.some((queue) => queue.game === game && queue.seats === seats);
  const isQueued = (/** @type {State} */ state) =>
    state.players.length === seats && !state.challenge && !state.tournament && !state.clock?.days;
  openMatchWhenStarted((state) => state.game === game && isQueued(state), waiting);
  const join = () => requestOrAbort(waiting, "queue", { game, deck, seats });
  await join();
  socket.status.listen(
    withErrorToast((up) => up && join()),
    waiting.signal,
  );
  socket.messages.listen(
    ({ code, message }) => code === "dismissed" && (waiting.abort(), toast(message)),
    waiting.signal,
  );
  const leave = () => socket.send("leave_queue", { game });
  const botOffer = h("div", { class: "stack", "aria-live": "polite" });
  const text = h(
    "p",
    null,
    `Looking for ${seats > 2 ? `${seats - 1} players` : "someone"} near your strength. The match will be ${queueTermsText(lobby.queue_clock, hasLadder)}.`,
    hasLadder && isMember() && " Against a guest it is unrated.",
  );
  showWaiting(
    seats > 2 ? "Finding opponents" : "Finding an opponent",
    [text, botOffer],
    waiting,
    leave,
  );
  sleep(wasEmpty ? 0 : BOT_OFFER_MS).then(() => {
    const playBot = getBotAction();
    const playInstead = () => (leave(), waiting.abort(), playBot?.());
    fill(
      botOffer,
      h(
        "p",
        null,
        seats > 2 ? "Too few others are waiting just now." : "Nobody else is waiting just now.",
      ),
      playBot &&
        button(seats > 2 ? "Play bots instead" : "Play a bot instead", playInstead, PRIMARY),
    );
  });
}

/** @param {Offer} offer */
export async function createInvitation(offer) {
  await ensureAccount();
  if (!(await confirmDeck(offer))) return;
  await navigate(`/invite/${(await api("POST", "/invitations", offer)).id}`);
}

/** The invitation that the user has chosen in the lobby, and need not accept again. */
let chosenSeat = "";

/** Open an invitation's page, which then accepts it. @param {string} invitation */
export async function takeSeat(invitation) {
  chosenSeat = invitation;
  await navigate(`/invite/${invitation}`).finally(() => (chosenSeat = ""));
}

/** @param {string} invitation */
export const isChosenSeat = (invitation) => invitation === chosenSeat;

/** @param {{game: string, deck?: string | Deck, pool?: string}} wanted */
export async function openSandbox({ game, deck, pool }) {
  await ensureAccount();
  if (!(await confirmDeck({ game, deck, pool }))) return;
  await navigate(`/match/${(await socket.request("sandbox", { game, deck, pool })).match}`);
}
