// Sends a player's moves one at a time, and tracks the one that is unanswered.

import { Refusal } from "../api.js";
import { sleep } from "../dom.js";
import { isTemporary } from "../retry.js";
import { socket } from "../socket.js";

const RETRY_MS = 500;
// A move that takes longer than this is shown as being sent.
const SLOW_MS = 600;

export class MoveSender {
  /** @type {{turn: number, move: string, isSlow: boolean} | null} */
  #sent = null;
  #feed;
  #onChange;

  /** @param {import("./feed.js").MatchFeed} feed @param {() => void} onChange */
  constructor(feed, onChange) {
    this.#feed = feed;
    this.#onChange = onChange;
  }

  /** The move that has been made here, until a state shows that the server has it. */
  get pending() {
    const { turn, legal } = this.#feed.latest;
    return legal.length && this.#sent?.turn === turn ? this.#sent : null;
  }

  /** Return the move that was made here at `turn`, unless it was refused. @param {number} turn */
  madeAt(turn) {
    return this.#sent?.turn === turn ? this.#sent.move : null;
  }

  /** Whether a move could be sent at once. Moves are never queued. */
  get isReady() {
    return socket.isUp && !this.pending;
  }

  /** @param {string} move */
  async send(move) {
    if (!this.isReady) return;
    const { match, turn } = this.#feed.latest;
    const sent = { turn, move, isSlow: false };
    this.#sent = sent;
    sleep(SLOW_MS).then(() => {
      if (this.pending !== sent) return;
      sent.isSlow = true;
      socket.probe();
      this.#onChange();
    });
    this.#onChange();
    try {
      await requestUntilAnswered({ match, turn, move });
    } catch (refusal) {
      if (this.#sent === sent) this.#sent = null;
      this.#onChange();
      throw refusal;
    }
  }
}

/**
 * Send a move until the server answers. A move names its turn, so repeating it is safe.
 * @param {object} move
 */
async function requestUntilAnswered(move) {
  for (;;) {
    await socket.ready();
    try {
      return await socket.request("move", move);
    } catch (refusal) {
      if (!(refusal instanceof Refusal) || !isTemporary(refusal)) throw refusal;
      await sleep(RETRY_MS);
    }
  }
}
