// The dialog that starts an unrated match against bots from a turn of a finished one.

import { api, path, Refusal } from "../api.js";
import { dialog, field, form, select } from "../controls.js";
import { h } from "../dom.js";
import { chooseBots } from "../lobby/levels.js";
import { openMatchWhenStarted } from "../lobby/start-match.js";
import { ensureAccount } from "../session.js";
import { socket } from "../socket.js";

/**
 * Challenge the bots. Resolves when the match opens or `waiting` aborts, and rejects if they refuse.
 * @param {{match: string, turn: number, opponents: string[]}} request @param {AbortController} waiting
 */
async function challengeBots(request, waiting) {
  await ensureAccount();
  return new Promise((resolve, reject) => {
    const fail = (/** @type {string} */ message) =>
      reject(new Refusal({ code: "unavailable", message }));
    const sent = socket.request("play_on", request);
    openMatchWhenStarted((state) => state.origin?.match === request.match, waiting);
    socket.status.listen(() => fail("the connection dropped; try again"), waiting.signal);
    socket.messages.listen(async (message) => {
      if (message.type !== "challenge_closed") return;
      if (message.challenge === (await sent.catch(() => null))?.challenge)
        fail(message.message ?? "the bot did not accept");
    }, waiting.signal);
    // Withdrawing a challenge that has become a match does nothing.
    waiting.signal.addEventListener("abort", () => {
      sent.then(({ challenge }) => socket.send("withdraw", { challenge }), reject);
      resolve(undefined);
    });
    sent.catch(reject);
  });
}

/** @param {MatchView} view @param {boolean} hasLuck Whether the game has draws or secrets. */
export async function openPlayOn({ id, states, shown }, hasLuck) {
  const { game: gameId, players, seat, to_move } = states[shown];
  /** @type {[GameOnOffer, Lobby]} */
  const [game, lobby] = await Promise.all([
    api("GET", path`/games/${gameId}`),
    api("GET", "/lobby"),
  ]);
  const levels = game.levels.flatMap((level) => {
    const bots = chooseBots(game, level, players.length - 1, lobby.house);
    return bots ? [{ name: level.name, bots }] : [];
  });
  const title = `Play on ${shown ? `after move ${shown}` : "from the start"}`;
  if (!levels.length)
    return dialog(title, h("p", null, "No bot for this game is online just now."));

  const level = select(
    levels.map(({ name }, at) => [String(at), name]),
    String(Math.floor(levels.length / 2)),
  );
  const side = seat === null ? `You take the side of ${players[to_move]}` : "You keep your side";
  const terms = `${side}, in a match with no rating and no clock.`;
  let waiting = new AbortController();
  async function start() {
    const { bots } = levels[+level.value];
    await challengeBots({ match: id, turn: shown, opponents: bots }, waiting).finally(() => {
      waiting.abort();
      waiting = new AbortController();
    });
  }
  const fields = [
    h("p", null, terms, hasLuck && " Whatever was hidden from you is dealt anew."),
    field(players.length > 2 ? "The bots' level" : "The bot's level", level),
  ];
  const box = dialog(title, form(fields, "Play", start));
  box.addEventListener("close", () => waiting.abort());
}
