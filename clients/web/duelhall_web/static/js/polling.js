// Keeps a page up to date with data that the server does not push.

import { Refusal } from "./api.js";
import { sleep } from "./dom.js";
import { socket } from "./socket.js";

/**
 * Call `refresh` after each pause while the tab is visible and connected. Refusals are ignored.
 * @param {() => Promise<unknown>} refresh
 * @param {() => number | null} pauseMs Returns the next pause, or null to stop.
 * @param {AbortSignal} signal
 */
export async function poll(refresh, pauseMs, signal) {
  for (let ms = pauseMs(); ms !== null && !signal.aborted; ms = pauseMs()) {
    await sleep(ms, signal);
    try {
      if (!signal.aborted && socket.isUp && !document.hidden) await refresh();
    } catch (problem) {
      if (!(problem instanceof Refusal)) throw problem;
    }
  }
}
