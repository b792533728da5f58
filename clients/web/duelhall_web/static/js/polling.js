// Keeps a page up to date with what the server does not push.

import { Refusal } from "./api.js";
import { sleep } from "./dom.js";
import { socket } from "./socket.js";

/**
 * Calls `refresh` after each pause while the tab is visible and connected. A refusal skips a turn.
 * @param {() => Promise<unknown>} refresh
 * @param {() => number | null} pauseMs Null stops it.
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
