// Leads from a correspondence match in which the player has moved to the next that awaits them.

import { PRIMARY } from "../controls.js";
import { h } from "../dom.js";
import { awaitingMove } from "../lobby/own-turns.js";
import { socket } from "../socket.js";

/**
 * Return a link that shows while there is such a match.
 * @param {string} id The match on the page. @param {AbortSignal} signal
 */
export function nextMatchLink(id, signal) {
  const link = h("a", PRIMARY, "Next match");
  function draw() {
    const here = socket.running.get(id);
    const next = here?.clock?.days && !here.legal.length ? awaitingMove()[0] : undefined;
    link.hidden = !next;
    if (next) link.href = `/match/${next.match}`;
  }
  socket.messages.listen(({ type }) => type === "state" && draw(), signal);
  draw();
  return link;
}
