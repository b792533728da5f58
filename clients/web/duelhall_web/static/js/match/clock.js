// Draws a player's clock. It counts down between states; the server alone decides when time is up.

import { fill, h } from "../dom.js";
import { durationText } from "../format.js";

const TENTHS_BELOW_MS = 10_000;
const HOUR_MS = 3_600_000;

/** Return the time below which a clock counts as low. @param {Clock} clock */
export const lowTimeMs = ({ initial_ms, days }) =>
  days ? HOUR_MS : Math.min(60_000, Math.max(TENTHS_BELOW_MS, initial_ms / 8));

/** An element that calls `tick` ten times a second while it is on the page. */
export class TimerElement extends HTMLElement {
  tick = () => {};
  #timer = 0;

  connectedCallback() {
    this.role = "timer";
    this.#timer = setInterval(() => this.tick(), 100);
    this.tick();
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }
}
class ClockFace extends TimerElement {}
customElements.define("clock-face", ClockFace);

/**
 * Return a seat's remaining time now, and whether its clock is running.
 * @param {State} state @param {number} seat
 */
export function readClock({ clocks, movers, result, paused, receivedAt }, seat) {
  const running = movers.includes(seat) && !result && !paused && receivedAt !== undefined;
  const spent = running ? performance.now() - receivedAt : 0;
  return { ms: Math.max(0, (clocks?.[seat] ?? 0) - spent), running };
}

/** @param {number} seat @param {() => State} getState The state whose clock to show. */
export function clockFace(seat, getState) {
  const face = new ClockFace();
  face.tick = () => {
    const state = getState();
    const { ms, running } = readClock(state, seat);
    const text = durationText(ms);
    const tenths = ms < TENTHS_BELOW_MS ? `.${Math.floor(ms / 100) % 10}` : "";
    if (face.textContent !== text + tenths) fill(face, text, tenths && h("small", null, tenths));
    face.classList.toggle("running", running);
    face.classList.toggle("low", !!state.clock && ms < lowTimeMs(state.clock));
    face.classList.toggle("long", ms >= HOUR_MS);
  };
  return face;
}
