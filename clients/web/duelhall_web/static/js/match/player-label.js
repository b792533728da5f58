// Draws a player's name, clock and rank.

import { fill, h, srOnly } from "../dom.js";
import { ordinal, playerLink, ranksToShow } from "../format.js";
import { SHAPES, sideNumber, sideOf } from "../sides.js";

const LOW_MS = 20_000;

/** @param {number} ms */
function formatClock(ms) {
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
    if (this.textContent !== formatClock(ms)) fill(this, formatClock(ms));
    this.classList.toggle("running", running);
    this.classList.toggle("low", ms < LOW_MS);
  }
}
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
export const clockFace = (seat, getState) =>
  Object.assign(new ClockFace(), { read: () => readClock(getState(), seat) });

/**
 * @param {number} seat
 * @param {number} near
 * @param {() => State} getState The state whose clocks to show.
 */
export function playerLabel(seat, near, getState) {
  const { players, clocks, seat: own } = getState();
  return h(
    "div",
    { class: `player-label ${sideOf(seat, near)}` },
    h("span", { class: "side-mark" }),
    srOnly(`${SHAPES[sideNumber(seat, near)]}:`),
    h("span", { class: "name", title: players[seat] }, playerLink(players[seat])),
    seat === own && h("small", null, " you"),
    h("span", { class: "tag rank", hidden: true }),
    !!clocks && clockFace(seat, getState),
  );
}

/**
 * Mark a label if its seat's move is awaited, and show the seat's rank once that is known.
 * @param {HTMLElement} label @param {number} seat @param {State} state
 */
export function updatePlayerLabel(label, seat, { movers, out, result }) {
  const outRank = result ? undefined : out?.find((each) => each.seat === seat)?.rank;
  const rank = ranksToShow(result)?.[seat] ?? outRank;
  label.classList.toggle("to-move", movers.includes(seat));
  label.classList.toggle("out", !!outRank);
  const tag = /** @type {HTMLElement} */ (label.querySelector(".rank"));
  fill(tag, outRank && "out, ", rank && ordinal(rank)).hidden = !rank;
}
