// Maps the lobby's difficulty levels to house bots.

/** This level's bot loses on purpose, so matches against it are unrated. */
export const BEGINNER = "Beginner";

/** @type {Record<string, string[]>} */
const USUAL = {
  [BEGINNER]: ["novice"],
  Easy: ["axes", "random"],
  Medium: ["greedy", "rulebase"],
  Hard: ["mcts"],
  Strongest: ["minimax"],
};

/** @type {Record<string, Record<string, string[]>>} */
const BY_GAME = {
  arcomage: { Hard: ["scorer"], Strongest: ["mcts"] },
  goofspiel: { Strongest: ["equilibrium"] },
  "rock-paper-scissors": { Medium: ["rulebase"], Hard: ["equilibrium"], Strongest: ["pattern"] },
};

/**
 * Return each level's bots, weakest level first.
 * @param {GameOnOffer} game @returns {Record<string, string[]>}
 */
export function levelsOf({ id, is_featured, can_preview }) {
  // A bot that looks ahead needs what a preview does: a guess at the whole position.
  if (!can_preview) return { Easy: ["random"] };
  // The other bots need an evaluator, which OpenSpiel's games lack.
  if (!is_featured) return { Easy: ["random"], Hard: ["mcts", "equilibrium"] };
  return { ...USUAL, ...BY_GAME[id] };
}

/**
 * Choose `count` house bots: the level's own, and then those of the nearest levels, weaker first.
 * Return null if the level has none online, or if there are too few.
 * @param {GameOnOffer} game @param {string} level @param {number} count @param {OnlinePlayer[]} house
 */
export function chooseBots(game, level, count, house) {
  const levels = levelsOf(game);
  const online = house.filter((bot) => bot.games?.includes(game.id) ?? true).map((bot) => bot.name);
  const botsAt = (/** @type {string} */ each) =>
    levels[each].map((bot) => `house-${bot}`).filter((name) => online.includes(name));
  const names = Object.keys(levels);
  const distance = (/** @type {string} */ each) =>
    Math.abs(names.indexOf(each) - names.indexOf(level));
  const bots = names
    .filter((each) => each !== BEGINNER || each === level)
    .sort((one, other) => distance(one) - distance(other))
    .flatMap(botsAt);
  return botsAt(level).length && bots.length >= count ? bots.slice(0, count) : null;
}
