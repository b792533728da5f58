// Reads and writes JSON values in the browser's local storage.

/** @param {string} key @returns {any} */
export const readStored = (key) => JSON.parse(localStorage.getItem(`duelhall.${key}`) ?? "null");

/** @param {string} key @param {unknown} value */
export const writeStored = (key, value) =>
  localStorage.setItem(`duelhall.${key}`, JSON.stringify(value));
