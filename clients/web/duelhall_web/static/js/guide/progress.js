// Remembers in the browser how far each game's guided match has come.

import { readStored, writeStored } from "../storage.js";

/**
 * @typedef {object} Progress
 * @property {string} match
 * @property {number} turn The furthest turn that the coach has come to.
 * @property {string[]} taught The ids of the lessons that have been read.
 * @property {boolean} isOn False once the coach has been sent away.
 */

/** @returns {Record<string, Progress>} */
const readAll = () => readStored("guided") ?? {};

/** @param {string} game @returns {Progress | undefined} */
export const readProgress = (game) => readAll()[game];

/** @param {string} game @param {Progress} progress */
export const writeProgress = (game, progress) =>
  writeStored("guided", { ...readAll(), [game]: progress });

/** Return whether a match has a coach. @param {string} id */
export const isGuided = (id) => Object.values(readAll()).some((it) => it.match === id && it.isOn);
