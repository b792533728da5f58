// A match's states, one for each turn, kept whole through reloads and reconnections.

import { api, path, Refusal } from "../api.js";
import { Channel } from "../channel.js";
import { sleep } from "../dom.js";
import { isTemporary } from "../retry.js";
import { socket } from "../socket.js";
import { attempt } from "../toast.js";

const RETRY_MS = 1000;

export class Feed {
  /** @type {State[]} */
  states = [];
  /** @type {Channel<void>} */
  changes = new Channel();
  /** It has been brought up to date after a break in the connection. @type {Channel<void>} */
  recoveries = new Channel();
  #id;
  #signal;
  /** What came over the socket while the past was being fetched. @type {State[] | null} */
  #held = null;

  /** @param {string} id @param {AbortSignal} signal */
  constructor(id, signal) {
    this.#id = id;
    this.#signal = signal;
    socket.messages.listen((message) => {
      if (message.type === "state" && message.match === id) this.#receive(message);
    }, signal);
    const recover = attempt(async () => (await this.#syncUntilDone(), this.recoveries.emit()));
    socket.status.listen((up) => up && !this.latest?.result && recover(), signal);
    signal.addEventListener("abort", () => socket.tell("unwatch", { match: id }));
  }

  get latest() {
    return this.states[this.states.length - 1];
  }

  async sync() {
    const held = (this.#held ??= []);
    try {
      const { states } = await api("GET", path`/matches/${this.#id}/states`);
      if (states.length >= this.states.length && !this.latest?.result) this.states = states;
    } finally {
      this.#held = null;
    }
    // Only the socket's states have running clocks.
    const live = socket.running.get(this.#id);
    for (const state of [...held, ...(live ? [live] : [])]) this.#receive(state);
    this.changes.emit();
    if (this.latest.seat === null && !this.latest.result)
      await socket.request("watch", { match: this.#id });
  }

  /** A network that has only just come back may fail a request or two. */
  async #syncUntilDone() {
    while (socket.isUp && !this.#signal.aborted) {
      try {
        return await this.sync();
      } catch (problem) {
        if (!(problem instanceof Refusal) || !isTemporary(problem)) throw problem;
        await sleep(RETRY_MS);
      }
    }
  }

  /** @param {State} state */
  #receive(state) {
    if (this.#held) return void this.#held.push(state);
    const { latest } = this;
    if (!latest || latest.result || state.seat !== latest.seat || state.turn < latest.turn) return;
    if (state.turn > latest.turn + 1) return void attempt(() => this.#syncUntilDone())();
    this.states[state.turn] = state;
    this.changes.emit();
  }
}
