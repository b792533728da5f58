// The ways to ask for a match. Each waits in a dialog, and goes to the match when it begins.

import { api } from "../api.js";
import { button, dialog, PRIMARY } from "../controls.js";
import { confirmDeck } from "../decks/confirm.js";
import { fill, h, sleep } from "../dom.js";
import { isMember } from "../policy.js";
import { go } from "../router.js";
import { ensureAccount } from "../session.js";
import { socket } from "../socket.js";
import { attempt, toast } from "../toast.js";
import { clockText } from "../words.js";

// A bot accepts well within this, so nobody sees a dialog flash by.
const UNSEEN_MS = 400;
const BOT_OFFER_MS = 4000;

/**
 * Goes to the first new match that fits, which may have begun while the socket was down.
 * @param {(state: State) => boolean} fits @param {AbortController} waiting Aborted when it has.
 */
export function awaitMatch(fits, waiting) {
  const known = new Set(socket.running.keys());
  socket.messages.listen((message) => {
    if (message.type !== "state" || message.seat === null || known.has(message.match)) return;
    if (message.result || !fits(message)) return;
    waiting.abort();
    if (location.pathname !== `/match/${message.match}`) go(`/match/${message.match}`);
  }, waiting.signal);
}

/** @param {string} title @param {Child} content @param {AbortController} waiting @param {() => void} [cancel] */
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

/** @param {AbortController} waiting @param {string} type @param {object} fields */
async function ask(waiting, type, fields) {
  try {
    return await socket.request(type, fields);
  } catch (refusal) {
    waiting.abort();
    throw refusal;
  }
}

/** @param {Terms} terms */
const essence = ({ game, pool, rated, clock, options }) =>
  JSON.stringify([
    game,
    pool,
    rated,
    clock?.initial_ms,
    clock?.increment_ms,
    Object.entries(options).sort(),
  ]);

/** If they ask for the same, as when both want a rematch, that is a yes. @param {string} opponent @param {Offer} offer */
export async function challenge(opponent, offer) {
  await ensureAccount();
  if (!(await confirmDeck(offer))) return;
  const isOpponent = (/** @type {string} */ name) => name.toLowerCase() === opponent.toLowerCase();
  const crossing = () =>
    [...socket.challenges.values()].find(
      (theirs) => isOpponent(theirs.challenger) && essence(theirs) === essence(offer),
    )?.challenge;
  const earlier = crossing();
  if (earlier) return sendAcceptance(earlier, offer.deck);

  const waiting = new AbortController();
  awaitMatch((state) => state.game === offer.game && state.players.some(isOpponent), waiting);
  const { challenge } = await ask(waiting, "challenge", { ...offer, opponent });
  // However the wait ends, no challenge is left behind. Withdrawing a spent one does nothing.
  waiting.signal.addEventListener("abort", () => socket.tell("withdraw", { challenge }));
  const giveUp = (/** @type {string} */ why) => (waiting.abort(), toast(why));
  // Of two challenges that have crossed, both pages keep the one with the lower id.
  const giveWay = attempt(async () => {
    const theirs = crossing();
    if (!theirs || theirs > challenge || waiting.signal.aborted) return;
    waiting.abort();
    await sendAcceptance(theirs, offer.deck);
  });
  socket.messages.listen((message) => {
    if (message.type === "challenged") giveWay();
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
  await giveWay();
  await sleep(UNSEEN_MS, waiting.signal);
  const text = h("p", null, `Waiting for ${opponent} to accept.`);
  showWaiting("Challenge sent", text, waiting);
}

/** @param {Challenge} offer */
export async function accept(offer) {
  if (await confirmDeck(offer)) await sendAcceptance(offer.challenge);
}

/** @param {string} challenge @param {string | Deck} [deck] */
async function sendAcceptance(challenge, deck) {
  const waiting = new AbortController();
  awaitMatch((state) => state.challenge === challenge, waiting);
  await ask(waiting, "accept", { challenge, deck });
}

/** The terms of every match that the queue starts for this reader. @param {Clock} clock */
export const queueTermsText = (clock) =>
  `${clockText(clock)}, ${isMember() ? "rated" : "unrated for guests"}`;

/** @param {Offer} offer @param {() => (() => unknown) | null} botInstead */
export async function queue({ game, deck }, botInstead) {
  await ensureAccount();
  if (!(await confirmDeck({ game, deck }))) return;
  const waiting = new AbortController();
  /** @type {Lobby} */
  const lobby = await api("GET", "/lobby");
  const wasEmpty = !lobby.queued[game];
  const isQueued = (/** @type {State} */ state) =>
    state.players.length > 1 && !state.challenge && !state.tournament;
  awaitMatch((state) => state.game === game && isQueued(state), waiting);
  const join = () => ask(waiting, "queue", { game, deck });
  await join();
  socket.status.listen(
    attempt((up) => up && join()),
    waiting.signal,
  );
  socket.messages.listen(
    ({ code, message }) => code === "dismissed" && (waiting.abort(), toast(message)),
    waiting.signal,
  );
  const leave = () => socket.tell("leave_queue", { game });
  const instead = h("div", { class: "stack", "aria-live": "polite" });
  const text = h(
    "p",
    null,
    `Looking for someone near your strength. The match will be ${queueTermsText(lobby.queue_clock)}.`,
    isMember() && " Against a guest it is unrated.",
  );
  showWaiting("Finding an opponent", [text, instead], waiting, leave);
  sleep(wasEmpty ? 0 : BOT_OFFER_MS).then(() => {
    const playBot = botInstead();
    const playInstead = () => (leave(), waiting.abort(), playBot?.());
    fill(
      instead,
      h("p", null, "Nobody else is waiting just now."),
      playBot && button("Play a bot instead", playInstead, PRIMARY),
    );
  });
}

/** @param {Offer} offer */
export async function invite(offer) {
  await ensureAccount();
  if (!(await confirmDeck(offer))) return;
  await go(`/invite/${(await api("POST", "/invitations", offer)).id}`);
}

/** @param {{game: string, deck?: string | Deck, pool?: string}} wanted */
export async function sandbox({ game, deck, pool }) {
  await ensureAccount();
  if (!(await confirmDeck({ game, deck, pool }))) return;
  await go(`/match/${(await socket.request("sandbox", { game, deck, pool })).match}`);
}
