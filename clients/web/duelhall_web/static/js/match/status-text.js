// Words the line above the board, which says what the viewer can do or is waiting for.

import { listText, ordinal } from "../format.js";
import { socket } from "../socket.js";

/** Say whose moves a running match waits for. @param {State} state */
function waitingText({ players, movers, paused }) {
  const names = listText(movers.map((seat) => players[seat]));
  if (paused) return `The clocks wait for ${names} to return.`;
  return `${names} ${movers.length > 1 ? "are" : "is"} to move.`;
}

/**
 * @param {object} page
 * @param {import("./feed.js").MatchFeed} page.feed
 * @param {import("./playback.js").Playback} page.playback
 * @param {import("./move-sender.js").MoveSender} page.sender
 * @param {import("./hint.js").Hint} page.hint
 * @param {Board} page.board
 * @param {MatchView["nameMove"]} page.nameMove
 * @param {Parameters<MatchView["suggest"]>[0]} page.suggestion
 */
export function statusText({ feed, playback, sender, hint, board, nameMove, suggestion }) {
  const { latest } = feed;
  const { shown, reached, isBrowsing } = playback;
  const { pending } = sender;
  const state = feed.states[shown];
  if (pending && (pending.isSlow || !socket.isUp)) {
    const name = nameMove(pending.move, latest.turn);
    return `${socket.isUp ? "Sending" : "Waiting to send"} your move: ${name}.`;
  }
  if (!socket.isUp && latest.seat !== null && !latest.result)
    return "No connection. You can move when it is back.";
  if (shown < reached) {
    const place = shown ? `After move ${shown}` : "Before move 1";
    // On a phone the review, which names the move too, is below the screen's edge.
    if (latest.result && suggestion?.turn === shown)
      return `Before move ${shown + 1} of ${reached}. Better: ${nameMove(suggestion.move, shown)}.`;
    const isOwnMove = latest.legal.length > 0 && sender.isReady;
    return `${place} of ${reached}.${isOwnMove ? " It is your move." : ""}`;
  }
  if (isBrowsing && !state.result) return "Paused.";
  if (state.result) return "";
  const departure = latest.out?.find(({ seat }) => seat === latest.seat);
  if (departure) return `You are out, in ${ordinal(departure.rank)} place. ${waitingText(state)}`;
  if (state.paused || !state.legal.length) return waitingText(state);
  if (!playback.isCurrent) return "Your move.";
  if (!hint.current) return board.prompt(state);
  const { move } = hint.current;
  return move === null ? "Looking for a good move…" : `Hint: ${nameMove(move, shown)}.`;
}
