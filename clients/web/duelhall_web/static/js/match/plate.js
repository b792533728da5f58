// A player's name and clock.

import { fill, h, spoken } from "../dom.js";
import { playerLink } from "../words.js";

const LOW_MS = 20_000;

/** @param {number} ms */
function timeLeft(ms) {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Counts down between states. The server alone decides when time is up. */
class ClockFace extends HTMLElement {
  /** @type {() => {ms: number, running: boolean}} */
  read = () => ({ ms: 0, running: false });
  #timer = 0;

  connectedCallback() {
    this.role = "timer";
    this.#timer = setInterval(() => this.tick(), 200);
    this.tick();
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  tick() {
    const { ms, running } = this.read();
    if (this.textContent !== timeLeft(ms)) fill(this, timeLeft(ms));
    this.classList.toggle("running", running);
    this.classList.toggle("low", ms < LOW_MS);
  }
}
customElements.define("clock-face", ClockFace);

/** A seat's clock as it stands now. @param {State} state @param {number} seat */
export function readClock({ clocks, to_move, result, paused, receivedAt }, seat) {
  const running = to_move === seat && !result && !paused && receivedAt !== undefined;
  const spent = running ? performance.now() - receivedAt : 0;
  return { ms: Math.max(0, (clocks?.[seat] ?? 0) - spent), running };
}

/** @param {number} seat @param {() => State} timed The state whose clock to show. */
export const clockFace = (seat, timed) =>
  Object.assign(new ClockFace(), { read: () => readClock(timed(), seat) });

/** @param {number} seat @param {number} near @param {() => State} timed The state whose clocks to show. */
export function plate(seat, near, timed) {
  const { players, clocks, seat: own } = timed();
  return h(
    "div",
    { class: `plate ${seat === near ? "near" : "far"}` },
    h("span", { class: "side-mark" }),
    spoken(seat === near ? "Circles:" : "Squares:"),
    h("span", { class: "name", title: players[seat] }, playerLink(players[seat])),
    seat === own && h("small", null, " you"),
    !!clocks && clockFace(seat, timed),
  );
}
