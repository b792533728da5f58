// Asks the server for a good move, and keeps the answer until the player has moved.

import { socket } from "../socket.js";

export class Hint {
  /** `move` is null until the answer comes. @type {{turn: number, move: string | null} | null} */
  #asked = null;
  #feed;
  #sender;
  #onChange;

  /**
   * @param {import("./feed.js").MatchFeed} feed
   * @param {import("./move-sender.js").MoveSender} sender
   * @param {() => void} onChange
   */
  constructor(feed, sender, onChange) {
    this.#feed = feed;
    this.#sender = sender;
    this.#onChange = onChange;
  }

  get isAvailable() {
    const { may, legal } = this.#feed.latest;
    return !!may?.includes("hint") && legal.length > 0 && this.#sender.isReady;
  }

  /** The hint for the move that is wanted now, if the player has asked for one. */
  get current() {
    const { turn, legal } = this.#feed.latest;
    return this.#asked?.turn === turn && legal.length && !this.#sender.pending ? this.#asked : null;
  }

  async ask() {
    if (!this.isAvailable || this.current) return;
    const { match, turn } = this.#feed.latest;
    /** @type {{turn: number, move: string | null}} */
    const asked = (this.#asked = { turn, move: null });
    this.#onChange();
    try {
      asked.move = (await socket.request("hint", { match, turn })).move;
    } catch (refusal) {
      // Nobody need hear that a hint failed for a move that has been made meanwhile.
      if (this.current !== asked) return;
      this.#asked = null;
      throw refusal;
    } finally {
      this.#onChange();
    }
  }
}
