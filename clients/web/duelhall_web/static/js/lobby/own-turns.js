// Finds the matches that await the user's move, and marks their number in the tab's title.

import { readClock } from "../match/clock.js";
import { socket } from "../socket.js";
import { setTitleCount } from "../title.js";

/** Return the time on the clock of the seat that is to move. @param {State} state */
export const timeLeft = (state) =>
  state.clocks ? readClock(state, state.to_move).ms : Number.MAX_VALUE;

/** Return the matches against others that await the user's move, the least time left first. */
export const awaitingMove = () =>
  [...socket.running.values()]
    .filter((state) => state.legal.length && state.players.length > 1)
    .sort((one, other) => timeLeft(one) - timeLeft(other));

export function countTurnsInTitle() {
  function draw() {
    if (!socket.isUp) return;
    const due = awaitingMove();
    // For a single live match, the title says "Your move".
    setTitleCount(due.length > 1 || due[0]?.clock?.days ? due.length : 0);
  }
  socket.messages.listen(({ type }) => type === "state" && draw());
  socket.status.listen(draw);
}
