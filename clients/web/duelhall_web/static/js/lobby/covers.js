// Loads what a game's card needs, which is far less than its board.

import { api } from "../api.js";
import { loadStylesheet } from "../dom.js";
import { importOrReload } from "../retry.js";

/** @typedef {{guide: Guide, cover: Pick<BoardModule, "emblem" | "lessons" | "stylesheet">}} Parts */

/** @type {Map<string, Parts>} */
const loaded = new Map();

/**
 * Return a game's guide and its cover, loading them once. A board may serve as its own cover.
 * @param {string} rules The hash of a rules document.
 */
export async function loadCover(rules) {
  let parts = loaded.get(rules);
  if (!parts) {
    /** @type {Guide} */
    const guide = await api("GET", `/rules/${rules}/guide`);
    const module = guide.cover ?? guide.board;
    const cover = module ? await importOrReload(import(module)) : {};
    if (cover.stylesheet) await loadStylesheet(cover.stylesheet);
    loaded.set(rules, (parts = { guide, cover }));
  }
  return parts;
}
