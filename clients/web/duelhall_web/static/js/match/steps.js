// Reads the step that led to a state. A step has one move, several made at once, or none.

/** @param {State} state @returns {SeatMove[]} */
export const movesOf = ({ last }) => (last ? (last.moves ?? [last]) : []);

/**
 * Describe a step in plain words, for a game without a board of its own.
 * @param {State} state
 * @param {(made: SeatMove) => string | null | undefined} [label] Better words than a move's name.
 */
export function stepText(state, label) {
  const { players, last } = state;
  const moves = movesOf(state);
  if (last && !moves.length) return `${players[last.seat]} has left`;
  const name = (/** @type {SeatMove} */ made) => label?.(made) ?? made.move ?? "a secret move";
  return moves.length > 1
    ? moves.map((made) => `${players[made.seat]}: ${name(made)}`).join("; ")
    : moves.map(name).join();
}
