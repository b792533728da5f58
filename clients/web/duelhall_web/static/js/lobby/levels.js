// Maps the lobby's difficulty levels to house bots.

/** This level's bot loses on purpose, so matches against it are unrated. */
export const BEGINNER = "Beginner";

/**
 * Return each level's bots. The first that is online and plays the game is used.
 * @param {string} game @returns {Record<string, string[]>}
 */
export const levelsOf = (game) => ({
  [BEGINNER]: ["house-novice"],
  Easy: ["house-axes", "house-random"],
  Medium: ["house-greedy"],
  Hard: [game === "arcomage" ? "house-scorer" : "house-mcts"],
  Strongest: [game === "arcomage" ? "house-mcts" : "house-minimax"],
});
