// Chooses the house bots for one of a game's levels, which the server defines.

/**
 * Choose `count` house bots: the level's own, and then those of the nearest levels, weaker first.
 * Return null if the level has none online, or if there are too few.
 * @param {GameOnOffer} game @param {Level} level @param {number} count @param {OnlinePlayer[]} house
 */
export function chooseBots(game, level, count, house) {
  const online = house.filter((bot) => bot.games?.includes(game.id) ?? true).map((bot) => bot.name);
  const botsAt = (/** @type {Level} */ each) => each.bots.filter((name) => online.includes(name));
  const distance = (/** @type {Level} */ each) => Math.abs(each.level - level.level);
  const nearest = game.levels
    .filter((each) => each.can_be_rated || !level.can_be_rated)
    .sort((one, other) => distance(one) - distance(other));
  const bots = [...new Set(nearest.flatMap(botsAt))];
  return botsAt(level).length && bots.length >= count ? bots.slice(0, count) : null;
}
