// Asks the other players of a finished match for another, and answers them when they ask.

import { button, PRIMARY } from "../controls.js";
import { fillKeepingFocus, h } from "../dom.js";
import { listText, opponentsOf } from "../format.js";
import { listGames } from "../games.js";
import { openMatchWhenStarted, openSandbox } from "../lobby/start-match.js";
import { navigate } from "../router.js";
import { socket } from "../socket.js";
import { playSound } from "./sounds.js";

/**
 * Return the button that opens a sandbox with the same card pool and deck.
 * @param {State} state @param {Deck} [deck]
 */
export function sandboxAgainButton({ game, rules }, deck) {
  async function open() {
    const offered = (await listGames()).find(({ id }) => id === game);
    const pools = offered?.rules === rules ? {} : (offered?.pools ?? {});
    const pool = Object.keys(pools).find((name) => pools[name] === rules);
    await openSandbox({ game, deck, pool });
  }
  return button("Again", open, PRIMARY);
}

/**
 * Say why there is no rematch.
 * @param {{reason: string, by?: string, message?: string}} closed
 * @param {string | undefined} awaited The others' names, if the viewer was waiting for them.
 */
function closedText({ reason, by, message }, awaited) {
  if (reason === "withdrawn") return "The offer was withdrawn.";
  if (reason !== "declined") return by ? `${by} has gone offline.` : "The offer has expired.";
  const who = by ?? awaited;
  if (!who || who === socket.account?.name) return "";
  return `${who} declined${message ? `: ${message}` : ""}.`;
}

export class Rematch {
  #text = h("small");
  #buttons = h("div", { class: "row" });
  element = h("div", { class: "rematch" }, this.#text, this.#buttons);
  #state;
  /** The challenge that the viewer has made or accepted, and waits on. @type {string | null} */
  #agreed = null;
  /** Aborts when the viewer stops waiting. */
  #waiting = new AbortController();
  /** The others' challenge that is drawn. @type {string | undefined} */
  #offered;

  /** @param {State} state @param {AbortSignal} signal */
  constructor(state, signal) {
    this.#state = state;
    socket.messages.listen((message) => this.#receive(message), signal);
    // An offer by correspondence is stored, and outlasts the page and the connection.
    const isStored = !!state.clock?.days;
    socket.status.listen(() => {
      if (isStored) this.#draw();
      else this.#reset(this.#agreed ? "The connection dropped, and the offer with it." : "");
    }, signal);
    signal.addEventListener("abort", () => (isStored ? this.#waiting.abort() : this.#cancel()));
    this.#draw();
  }

  /** The challenge with which another player asks for the rematch. */
  get #offer() {
    return [...socket.challenges.values()].find(({ rematch }) => rematch === this.#state.match);
  }

  /** @param {any} message */
  #receive(message) {
    if (message.type === "challenged" && message.rematch === this.#state.match) {
      if (!this.#agreed) playSound("offer");
      this.#draw();
    }
    if (!message.challenge || ![this.#agreed, this.#offered].includes(message.challenge)) return;
    const awaited = this.#agreed ? listText(opponentsOf(this.#state)) : undefined;
    if (message.type === "challenge_closed") this.#reset(closedText(message, awaited));
    if (message.type === "state") this.#agreed = null;
  }

  /** Ask for the rematch, which accepts it if another player has asked first. */
  async #ask() {
    const { match, game, players } = this.#state;
    const waiting = (this.#waiting = new AbortController());
    const isRematch = (/** @type {State} */ next) =>
      next.game === game &&
      !!next.challenge &&
      String(next.players.toSorted()) === String(players.toSorted());
    openMatchWhenStarted(isRematch, waiting);
    try {
      const ok = await socket.request("rematch", { match });
      if (waiting.signal.aborted) return;
      if (ok.match) return await navigate(`/match/${ok.match}`);
      this.#agreed = ok.challenge;
      this.#draw();
    } catch (refusal) {
      waiting.abort();
      throw refusal;
    }
  }

  async #decline() {
    await socket.request("decline", { challenge: this.#offered });
    this.#reset("");
  }

  #cancel() {
    const challenge = this.#agreed;
    if (challenge && !this.#waiting.signal.aborted)
      socket.send(this.#offer?.challenge === challenge ? "decline" : "withdraw", { challenge });
    this.#reset("");
  }

  /** @param {string} remark Why the last offer came to nothing. */
  #reset(remark) {
    this.#waiting.abort();
    this.#agreed = null;
    this.#draw(remark);
  }

  #draw(remark = "") {
    const offer = this.#offer;
    const main = { ...PRIMARY, "data-key": "main" };
    this.#offered = offer?.challenge;
    let buttons = [button("Rematch", () => this.#ask(), main)];
    if (this.#agreed) {
      const others = opponentsOf(this.#state);
      remark = `Waiting for ${others.length > 1 ? "the others" : listText(others)}…`;
      buttons = [button("Cancel", () => this.#cancel(), { "data-key": "main" })];
    } else if (offer) {
      remark = `${offer.challenger} wants a rematch.`;
      buttons = [
        button("Accept", () => this.#ask(), main),
        button("Decline", () => this.#decline()),
      ];
    }
    this.#text.textContent = remark;
    fillKeepingFocus(this.#buttons, buttons);
  }
}
