// Keeps this tab's work through a reload, for as long as the command runs.

import { config } from "./api.js";

/** @param {string} key @returns {any} */
export const readStored = (key) =>
  JSON.parse(sessionStorage.getItem(`${config.run}.${key}`) ?? "null");

/** @param {string} key @param {unknown} value */
export const writeStored = (key, value) =>
  sessionStorage.setItem(`${config.run}.${key}`, JSON.stringify(value));

/** @returns {string[]} */
const unsaved = () => readStored("unsaved") ?? [];

/**
 * Warn before leaving the page, until `markSaved` is called with this key.
 * @param {string} key
 */
export const markUnsaved = (key) => writeStored("unsaved", [...new Set([...unsaved(), key])]);

/** @param {string} key */
export const markSaved = (key) =>
  writeStored(
    "unsaved",
    unsaved().filter((other) => other !== key),
  );

addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
