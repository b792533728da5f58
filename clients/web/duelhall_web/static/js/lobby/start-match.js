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
import { clockText } from "../format.js";

// A bot accepts well within this time, so nobody sees a dialog flash by.
const DIALOG_DELAY_MS = 400;
const BOT_OFFER_MS = 4000;

/**
 * Open the first new match that `isWanted` accepts, even one that began while the socket was down.
 * @param {(state: State) => boolean} isWanted
 * @param {AbortController} waiting Aborted when the match is found.
 */
export function openMatchWhenStarted(isWanted, waiting) {
  const known = new Set(socket.running.keys());
  socket.messages.listen((message) => {
    if (message.type !== "state" || message.seat === null || known.has(message.match)) return;
    if (message.result || !isWanted(message)) return;
    waiting.abort();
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

/**
 * Return a string that is equal for equal terms.
 * @param {Terms} terms
 */
const termsKey = ({ game, pool, rated, clock, options }) =>
  JSON.stringify([
    game,
    pool,
    rated,
    clock?.initial_ms,
    clock?.increment_ms,
    Object.entries(options).sort(),
  ]);

/**
 * Challenge a player. If they have already sent a challenge with the same terms, as when both want
 * a rematch, accept theirs instead.
 * @param {string} opponent @param {Offer} offer
 */
export async function challenge(opponent, offer) {
  await ensureAccount();
  if (!(await confirmDeck(offer))) return;
  const isOpponent = (/** @type {string} */ name) => name.toLowerCase() === opponent.toLowerCase();
  const findCrossedChallenge = () =>
    [...socket.challenges.values()].find(
      (theirs) => isOpponent(theirs.challenger) && termsKey(theirs) === termsKey(offer),
    )?.challenge;
  const earlier = findCrossedChallenge();
  if (earlier) return sendAcceptance(earlier, offer.deck);

  const waiting = new AbortController();
  openMatchWhenStarted(
    (state) => state.game === offer.game && state.players.some(isOpponent),
    waiting,
  );
  const { challenge } = await requestOrAbort(waiting, "challenge", { ...offer, opponent });
  // However the wait ends, no challenge is left behind. Withdrawing a spent one does nothing.
  waiting.signal.addEventListener("abort", () => socket.send("withdraw", { challenge }));
  const giveUp = (/** @type {string} */ why) => (waiting.abort(), toast(why));
  // Of two challenges that have crossed, both pages keep the one with the lower id.
  const acceptCrossedChallenge = withErrorToast(async () => {
    const theirs = findCrossedChallenge();
    if (!theirs || theirs > challenge || waiting.signal.aborted) return;
    waiting.abort();
    await sendAcceptance(theirs, offer.deck);
  });
  socket.messages.listen((message) => {
    if (message.type === "challenged") acceptCrossedChallenge();
    if (message.type !== "challenge_closed" || message.challenge !== challenge) return;
    const why = message.message ? `: ${message.message}` : "";
    giveUp(
      message.reason === "declined" ? `${opponent} declined${why}.` : `${opponent} did not answer.`,
    );
  }, waiting.signal);
  socket.status.listen(
    () => giveUp("The connection dropped, and the challenge with it."),
    waiting.signal,
  );
  await acceptCrossedChallenge();
  await sleep(DIALOG_DELAY_MS, waiting.signal);
  const text = h("p", null, `Waiting for ${opponent} to accept.`);
  showWaiting("Challenge sent", text, waiting);
}

/** @param {Challenge} offer */
export async function acceptChallenge(offer) {
  if (await confirmDeck(offer)) await sendAcceptance(offer.challenge);
}

/** @param {string} challenge @param {string | Deck} [deck] */
async function sendAcceptance(challenge, deck) {
  const waiting = new AbortController();
  openMatchWhenStarted((state) => state.challenge === challenge, waiting);
  await requestOrAbort(waiting, "accept", { challenge, deck });
}

/**
 * Describe the terms of the matches that the queue starts for this user.
 * @param {Clock} clock
 */
export const queueTermsText = (clock) =>
  `${clockText(clock)}, ${isMember() ? "rated" : "unrated for guests"}`;

/**
 * Wait in the queue, rejoining after a reconnection, and offer a bot if nobody comes.
 * @param {Offer} offer @param {() => (() => unknown) | null} getBotAction
 */
export async function joinQueue({ game, deck }, getBotAction) {
  await ensureAccount();
  if (!(await confirmDeck({ game, deck }))) return;
  const waiting = new AbortController();
  /** @type {Lobby} */
  const lobby = await api("GET", "/lobby");
  const wasEmpty = !lobby.queued[game];
  const isQueued = (/** @type {State} */ state) =>
    state.players.length > 1 && !state.challenge && !state.tournament;
  openMatchWhenStarted((state) => state.game === game && isQueued(state), waiting);
  const join = () => requestOrAbort(waiting, "queue", { game, deck });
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
    `Looking for someone near your strength. The match will be ${queueTermsText(lobby.queue_clock)}.`,
    isMember() && " Against a guest it is unrated.",
  );
  showWaiting("Finding an opponent", [text, botOffer], waiting, leave);
  sleep(wasEmpty ? 0 : BOT_OFFER_MS).then(() => {
    const playBot = getBotAction();
    const playInstead = () => (leave(), waiting.abort(), playBot?.());
    fill(
      botOffer,
      h("p", null, "Nobody else is waiting just now."),
      playBot && button("Play a bot instead", playInstead, PRIMARY),
    );
  });
}

/** @param {Offer} offer */
export async function createInvitation(offer) {
  await ensureAccount();
  if (!(await confirmDeck(offer))) return;
  await navigate(`/invite/${(await api("POST", "/invitations", offer)).id}`);
}

/** @param {{game: string, deck?: string | Deck, pool?: string}} wanted */
export async function openSandbox({ game, deck, pool }) {
  await ensureAccount();
  if (!(await confirmDeck({ game, deck, pool }))) return;
  await navigate(`/match/${(await socket.request("sandbox", { game, deck, pool })).match}`);
}
