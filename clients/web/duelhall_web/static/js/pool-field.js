// The menu for choosing one of a game's card pools.

import { field, select } from "./controls.js";

/**
 * Return the menu, or false if the game has only one pool. The default pool's value is "".
 * @param {GameOnOffer} game @param {string} chosen @param {(pool: string) => unknown} onChange
 */
export function poolField(game, chosen, onChange) {
  const others = Object.keys(game.pools).filter((name) => name !== game.pool);
  /** @type {[string, string][]} */
  const choices = others.map((name) => [name, `${name} (unrated)`]);
  return (
    others.length > 0 && field("Cards", select([["", game.pool], ...choices], chosen, onChange))
  );
}
