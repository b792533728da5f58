// What outlasts a reload: this tab's work, for as long as the command runs.

import { welcome } from "./server.js";

/** @param {string} key @returns {any} */
export const recall = (key) =>
  JSON.parse(sessionStorage.getItem(`${welcome.run}.${key}`) ?? "null");

/** @param {string} key @param {unknown} value */
export const remember = (key, value) =>
  sessionStorage.setItem(`${welcome.run}.${key}`, JSON.stringify(value));

/** @returns {string[]} */
const unsaved = () => recall("unsaved") ?? [];

/** Leaving the page asks first, until this is saved to a file. @param {string} key */
export const markUnsaved = (key) => remember("unsaved", [...new Set([...unsaved(), key])]);

/** @param {string} key */
export const markSaved = (key) =>
  remember(
    "unsaved",
    unsaved().filter((other) => other !== key),
  );

addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
