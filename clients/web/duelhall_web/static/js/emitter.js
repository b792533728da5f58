// A minimal event emitter.

/** Passes each emitted value to its listeners. @template T */
export class Emitter {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /**
   * Add a listener, which is removed when `signal` aborts.
   * @param {(value: T) => void} listener @param {AbortSignal} [signal]
   */
  listen(listener, signal) {
    if (signal?.aborted) return;
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** @param {T} value */
  emit(value) {
    for (const listener of [...this.#listeners]) listener(value);
  }
}
