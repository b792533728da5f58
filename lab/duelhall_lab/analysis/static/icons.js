// The icons that only the analysis page uses.

import { button } from "/static/js/controls.js";
import { icon } from "/static/js/dom.js";

export const TOOLS = {
  reset: "M5 4v5h5M5.5 9A7.5 7.5 0 1 1 4.7 13.5",
  turn: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  play: "M7 5l12 7-12 7z",
  stop: "M7 7h10v10H7z",
};

/** @param {keyof typeof TOOLS} name @param {string} label @param {() => unknown} action */
export const toolButton = (name, label, action) =>
  button(icon(TOOLS[name]), action, { class: "button square", "aria-label": label, title: label });
