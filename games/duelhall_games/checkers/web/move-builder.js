// Narrows the legal moves down to one as the player presses squares.

/**
 * Return the square where a move starts and each one that it lands on.
 * @param {string} move
 */
export const squaresOf = (move) => move.split(/[-x]/);

export class MoveBuilder {
  /** The chosen piece's square, and those that it has been led to. @type {string[]} */
  path = [];
  /** @type {string[]} */
  legal = [];

  /** The moves that are still possible. */
  get candidates() {
    return this.legal.filter((move) => this.matchesPath(move));
  }

  /** @param {string} move */
  matchesPath(move) {
    return this.path.every((square, hop) => squaresOf(move)[hop] === square);
  }

  /** @param {string} square */
  startsAt(square) {
    return this.legal.some((move) => squaresOf(move)[0] === square);
  }

  /**
   * Return the moves left after a press on `square`: those that land there next, or else the only
   * one that ends there.
   * @param {string} square
   */
  movesThrough(square) {
    if (!this.path.length) return [];
    const next = this.candidates.filter((move) => squaresOf(move)[this.path.length] === square);
    const ending = this.candidates.filter((move) => squaresOf(move).at(-1) === square);
    return next.length ? next : ending.length === 1 ? ending : [];
  }

  /**
   * Handle a press on a square. Return the move once only one is left, and otherwise null.
   * @param {string} square
   */
  press(square) {
    const moves = this.movesThrough(square);
    if (moves.length === 1) return moves[0];
    if (moves.length) this.path.push(square);
    else this.path = this.startsAt(square) && square !== this.path[0] ? [square] : [];
    return null;
  }
}
