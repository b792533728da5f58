// The signs and words for a move's verdict and its luck.

import { h, icon, srOnly } from "../dom.js";

/** @typedef {import("./fetch.js").ReviewedMove} ReviewedMove */

export const VERDICTS = {
  inaccuracy: { sign: "?!", name: "Inaccuracy" },
  mistake: { sign: "?", name: "Mistake" },
  blunder: { sign: "??", name: "Blunder" },
};

const NOTABLE_LUCK = 0.15;
const DIE =
  "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3M8.5 8.5v.1M12 12v.1M15.5 15.5v.1";

export const percent = (/** @type {number} */ share) => `${Math.round(100 * share)}%`;

/** @param {number} change */
export function signedPercent(change) {
  const size = percent(Math.abs(change));
  return size === "0%" ? size : `${change < 0 ? "−" : "+"}${size}`;
}

export const isNotableLuck = (/** @type {ReviewedMove} */ { luck }) =>
  Math.abs(luck) >= NOTABLE_LUCK;

/** @param {keyof typeof VERDICTS} verdict */
export function verdictMark(verdict) {
  const { sign, name } = VERDICTS[verdict];
  const shown = h("span", { "aria-hidden": true }, sign);
  return h("span", { class: `verdict ${verdict}`, title: name }, shown, srOnly(name));
}

/** @param {number} luck */
export function luckMark(luck) {
  const name = luck > 0 ? "Good luck" : "Bad luck";
  return h("span", { class: "luck", title: name }, icon(DIE), srOnly(name), signedPercent(luck));
}

/** Return the marks for an entry of the move list. @param {ReviewedMove} move */
export const moveMarks = (move) =>
  h(
    "span",
    { class: "move-marks" },
    move.verdict && verdictMark(move.verdict),
    isNotableLuck(move) && luckMark(move.luck),
  );
