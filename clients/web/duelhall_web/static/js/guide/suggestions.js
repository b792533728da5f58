// Asks the server for a move to suggest in a guided game, and for what that move would do.

import { Refusal } from "../api.js";
import { socket } from "../socket.js";

/** @typedef {{turn: number, move?: string, preview?: Preview, hasFailed?: boolean}} Suggestion */

export class Suggestions {
  /** @type {Suggestion | null} */
  #latest = null;
  #view;
  #onAnswer;

  /** @param {MatchView} view @param {() => void} onAnswer */
  constructor(view, onAnswer) {
    this.#view = view;
    this.#onAnswer = onAnswer;
  }

  /**
   * Return a turn's suggestion, or null if none was asked for. It has no move until one is found.
   * @param {number} turn
   */
  at(turn) {
    return this.#latest?.turn === turn ? this.#latest : null;
  }

  /** @param {number} turn */
  async ask(turn) {
    /** @type {Suggestion} */
    const suggestion = (this.#latest = { turn });
    try {
      const { move } = await socket.request("hint", { match: this.#view.id, turn });
      const [preview] = await this.#view.table.preview([move]);
      Object.assign(suggestion, { move, preview });
    } catch (problem) {
      if (!(problem instanceof Refusal)) throw problem;
      suggestion.hasFailed = true;
    }
    if (this.#latest === suggestion && !this.#view.signal.aborted) this.#onAnswer();
  }
}
