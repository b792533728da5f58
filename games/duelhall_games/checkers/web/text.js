// Describes checkers squares, moves and positions in words.

import { h, srOnly } from "/static/js/dom.js";
import { pluralize, verdictText } from "/static/js/format.js";

// The countdown to a draw is shown when this many moves are left.
const DRAW_WARNING_MOVES = 30;

/**
 * Return a square's number in the numbering that the page uses.
 * @param {string | number} square @param {Guide} guide @returns {string}
 */
export const squareLabel = (square, guide) => guide.labels?.[square] ?? String(square);

/** @param {string} move @param {Guide} guide */
export const moveText = (move, guide) =>
  move.replace(/\d+/g, (square) => squareLabel(square, guide));

/**
 * @param {string} square @param {import("./art.js").Piece | undefined} piece @param {Guide} guide
 */
export function squareText(square, piece, guide) {
  const content = piece ? `${guide.colours[piece.seat]} ${piece.king ? "king" : "man"}` : "empty";
  return `${squareLabel(square, guide)}: ${content}`;
}

/** @param {number} men @param {number} kings */
export const pieceCountText = (men, kings) =>
  [men && `${men} ${men === 1 ? "man" : "men"}`, kings && pluralize(kings, "king")]
    .filter(Boolean)
    .join(", ");

/** @param {GameEvent[]} events */
export const capturedSquares = (events) =>
  events.filter(({ type }) => type === "capture").map(({ square }) => String(square));

/** @param {GameEvent[]} events */
function effectText(events) {
  const taken = capturedSquares(events).length;
  const crowns = events.some(({ type }) => type === "crown");
  return [taken && `takes ${taken}`, crowns && "crowns"].filter(Boolean).join(" and ");
}

/** @param {Preview} preview @param {number} seat @param {Guide} guide */
export function previewText({ move, events, result }, seat, guide) {
  const effect = effectText(events);
  return (effect && `${moveText(move, guide)} ${effect}. `) + (verdictText(result, seat) ?? "");
}

/** @param {State} state */
export const drawCountdownText = ({ result, info }) =>
  result || info.moves_to_draw > DRAW_WARNING_MOVES
    ? ""
    : `A draw in ${pluralize(info.moves_to_draw, "move")}, unless a piece is taken or a man moves.`;

/** @type {BoardModule["describe"]} */
export function describe(_, after, { guide }) {
  const { seat, move, events } = /** @type {PublicMove} */ (after.last);
  const effect = effectText(events);
  return h(
    "span",
    null,
    srOnly(`${after.players[seat]}:`),
    h("b", null, moveText(move, guide)),
    effect && h("small", null, ` ${effect}`),
  );
}
