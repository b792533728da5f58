// Detects that the page was suspended, as when a phone freezes its tab or a laptop sleeps.

import { Emitter } from "./emitter.js";

const TICK_MS = 1000;
const SUSPENDED_MS = 3000;

/**
 * Emits when the tab or the network is back, with whether scripts were suspended meanwhile.
 * @type {Emitter<boolean>}
 */
export const pageResumed = new Emitter();

// The wall clock, because `performance.now()` stops while some devices sleep.
let lastTick = Date.now();
let wasSuspended = false;

/** @param {boolean} isAnnounced Whether a browser event says that the page is back. */
function tick(isAnnounced) {
  wasSuspended ||= Date.now() - lastTick > SUSPENDED_MS;
  lastTick = Date.now();
  // A hidden tab's timers are slowed, which looks like one suspension after another.
  if (document.hidden || !(isAnnounced || wasSuspended)) return;
  pageResumed.emit(wasSuspended);
  wasSuspended = false;
}

setInterval(() => tick(false), TICK_MS);
document.addEventListener("visibilitychange", () => tick(true));
addEventListener("pageshow", ({ persisted }) => persisted && tick(true));
addEventListener("online", () => tick(true));
