// Sends a player's moves one at a time, and tracks the one that is unanswered.

import { Refusal } from "../api.js";
import { sleep } from "../dom.js";
import { isTemporary } from "../retry.js";
import { socket } from "../socket.js";
import { readStored, writeStored } from "../storage.js";

const RETRY_MS = 500;
// A move that takes longer than this is shown as being sent.
const SLOW_MS = 600;

// No state shows a move that waits for the other seats', so the browser keeps it for a reload.
const STORAGE_KEY = "waiting-moves";
const MAX_REMEMBERED = 30;

/** @param {string} match @param {number | null} seat @param {number} turn */
const keyOf = (match, seat, turn) => `${match} ${seat} ${turn}`;

/** @returns {[key: string, move: string][]} */
const rememberedMoves = () => readStored(STORAGE_KEY) ?? [];

/** Keep a move in place of the match's last, or just forget that. @param {State} state @param {string | null} move */
function remember({ match, seat, turn }, move) {
  const others = rememberedMoves().filter(([key]) => !key.startsWith(`${match} ${seat} `));
  const own = move === null ? [] : [[keyOf(match, seat, turn), move]];
  writeStored(STORAGE_KEY, [...own, ...others].slice(0, MAX_REMEMBERED));
}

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

  /**
   * Return the move that this browser made at `turn`, unless it was refused or came to nothing.
   * @param {number} turn
   */
  madeAt(turn) {
    const { match, seat, result, out, movers, turn: latestTurn } = this.#feed.latest;
    const hasLeft = !!result || !!out?.some((each) => each.seat === seat);
    if (seat === null || (hasLeft && turn === latestTurn)) return null;
    if (this.#sent?.turn === turn) return this.#sent.move;
    if (turn === latestTurn && movers.includes(seat)) return null;
    const key = keyOf(match, seat, turn);
    return rememberedMoves().find(([each]) => each === key)?.[1] ?? null;
  }

  /** Whether a move could be sent at once. Moves are never queued. */
  get isReady() {
    return socket.isUp && !this.pending;
  }

  /** @param {string} move */
  async send(move) {
    if (!this.isReady) return;
    const state = this.#feed.latest;
    const { match, turn } = state;
    const waitsForOthers = state.movers.length > 1;
    if (waitsForOthers) remember(state, move);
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
      if (waitsForOthers) remember(state, null);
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
