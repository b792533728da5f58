// What the server says of its games, and the boards that they bring.

import { api } from "./api.js";
import { h } from "./dom.js";
import * as plainBoard from "./match/plain-board.js";
import { imported } from "./retry.js";

/** @type {Map<string, {guide: Guide, board: BoardModule}>} */
const loaded = new Map();

/** Asked each time, as a server's rules can change. @returns {Promise<GameOnOffer[]>} */
export const listGames = async () => (await api("GET", "/games")).games;

/** @returns {Promise<(game: string) => string>} */
export async function titles() {
  const games = await listGames();
  return (id) => games.find((game) => game.id === id)?.title ?? id;
}

/** @param {string} rules The hash of a rules document. */
export async function loadGame(rules) {
  let game = loaded.get(rules);
  if (!game) {
    /** @type {Guide} */
    const guide = await api("GET", `/rules/${rules}/guide`);
    /** @type {BoardModule} */
    const board = guide.board ? await imported(import(guide.board)) : plainBoard;
    if (board.stylesheet) await loadStylesheet(board.stylesheet);
    loaded.set(rules, (game = { guide, board }));
  }
  return game;
}

/** @param {string} href */
const loadStylesheet = (href) =>
  new Promise((done) =>
    document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done })),
  );
