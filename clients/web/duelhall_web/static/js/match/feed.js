// Keeps a match's states complete through reloads and reconnections. Of the several states that one
// turn may have, it keeps the latest.

import { api, path, Refusal } from "../api.js";
import { Emitter } from "../emitter.js";
import { sleep } from "../dom.js";
import { isTemporary } from "../retry.js";
import { socket } from "../socket.js";
import { withErrorToast } from "../toast.js";

const RETRY_MS = 1000;

export class MatchFeed {
  /** @type {State[]} */
  states = [];
  /** @type {Emitter<void>} */
  changes = new Emitter();
  /** Emits once the states have caught up after a reconnection. @type {Emitter<void>} */
  recoveries = new Emitter();
  #id;
  #signal;
  /**
   * States that came over the socket while the earlier ones were being fetched.
   * @type {State[] | null}
   */
  #buffered = null;

  /** @param {string} id @param {AbortSignal} signal */
  constructor(id, signal) {
    this.#id = id;
    this.#signal = signal;
    socket.messages.listen((message) => {
      if (message.match !== id) return;
      if (message.type === "state") this.#receive(message);
      if (message.type === "away") this.#receiveAbsences(message.away);
    }, signal);
    const recover = withErrorToast(
      async () => (await this.#syncWithRetry(), this.recoveries.emit()),
    );
    socket.status.listen((up) => up && !this.latest?.result && recover(), signal);
    signal.addEventListener("abort", () => socket.send("unwatch", { match: id }));
  }

  get latest() {
    return this.states[this.states.length - 1];
  }

  /** The players' ratings, from the latest state that has them. */
  get ratings() {
    return this.states.findLast((state) => state.ratings)?.ratings;
  }

  /** Fetch all the states so far and, for a spectator, subscribe to the next ones. */
  async sync() {
    const buffered = (this.#buffered ??= []);
    try {
      const { states } = await api("GET", path`/matches/${this.#id}/states`);
      if (states.length >= this.states.length && !this.latest?.result) this.states = states;
    } finally {
      this.#buffered = null;
    }
    // Only the socket's states have running clocks.
    const live = socket.running.get(this.#id);
    for (const state of [...buffered, ...(live ? [live] : [])]) this.#receive(state);
    this.changes.emit();
    if (this.latest.seat === null && !this.latest.result)
      await socket.request("watch", { match: this.#id });
  }

  /** Call `sync` until it succeeds. A network that has just come back may fail at first. */
  async #syncWithRetry() {
    while (socket.isUp && !this.#signal.aborted) {
      try {
        return await this.sync();
      } catch (problem) {
        if (!(problem instanceof Refusal) || !isTemporary(problem)) throw problem;
        await sleep(RETRY_MS);
      }
    }
  }

  /** @param {State["away"]} away */
  #receiveAbsences(away) {
    const state = this.#buffered?.at(-1) ?? this.latest;
    if (!state) return;
    Object.assign(state, { away, awayAt: performance.now() });
    if (!this.#buffered) this.changes.emit();
  }

  /** @param {State} state */
  #receive(state) {
    if (this.#buffered) return void this.#buffered.push(state);
    const { latest } = this;
    if (!latest || latest.result || state.seat !== latest.seat || state.turn < latest.turn) return;
    if (state.turn > latest.turn + 1) return void withErrorToast(() => this.#syncWithRetry())();
    this.states[state.turn] = state;
    this.changes.emit();
  }
}
