// Notices when the page has stood still: a phone froze its tab, or a laptop slept.

import { Channel } from "./channel.js";

const TICK_MS = 1000;
const SUSPENDED_MS = 3000;

/**
 * The reader is back, or the network is. True if the page's scripts were suspended meanwhile.
 * @type {Channel<boolean>}
 */
export const returns = new Channel();

// The wall clock, because `performance.now()` stops while some devices sleep.
let lastTick = Date.now();
let wasSuspended = false;

/** @param {boolean} isReturn Whether the browser has announced one. */
function tick(isReturn) {
  wasSuspended ||= Date.now() - lastTick > SUSPENDED_MS;
  lastTick = Date.now();
  // A hidden tab's timers are slowed, which looks like one suspension after another.
  if (document.hidden || !(isReturn || wasSuspended)) return;
  returns.emit(wasSuspended);
  wasSuspended = false;
}

setInterval(() => tick(false), TICK_MS);
document.addEventListener("visibilitychange", () => tick(true));
addEventListener("pageshow", ({ persisted }) => persisted && tick(true));
addEventListener("online", () => tick(true));
