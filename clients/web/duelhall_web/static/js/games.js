// Loads the server's games, with each game's guide and board module.

import { api } from "./api.js";
import { loadStylesheet } from "./dom.js";
import { importOrReload } from "./retry.js";

/** @type {Map<string, {guide: Guide, board: BoardModule}>} */
const loaded = new Map();

/**
 * Fetch the games. They are not cached, as a server's rules can change.
 * @returns {Promise<GameOnOffer[]>}
 */
export const listGames = async () => (await api("GET", "/games")).games;

/** Fetch the games with OpenSpiel's too. @returns {Promise<GameOnOffer[]>} */
export const listAllGames = async () => (await api("GET", "/games?all=true")).games;

/** Return a function from a game's id to its title. @returns {Promise<(game: string) => string>} */
export async function loadTitleLookup() {
  const games = await listGames();
  return (id) => games.find((game) => game.id === id)?.title ?? id;
}

/**
 * Return the guide and the board module for a set of rules, loading them once.
 * @param {string} rules The hash of a rules document.
 */
export async function loadGame(rules) {
  let game = loaded.get(rules);
  if (!game) {
    /** @type {Guide} */
    const guide = await api("GET", `/rules/${rules}/guide`);
    /** @type {BoardModule} */
    const board = await importOrReload(import(guide.board ?? "./match/plain-board.js"));
    if (board.stylesheet) await loadStylesheet(board.stylesheet);
    loaded.set(rules, (game = { guide, board }));
  }
  return game;
}
