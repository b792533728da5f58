// Says why this browser is no longer signed in, until that is dismissed or someone signs in.
// The text is remembered, as only the first of several tabs hears the reason from the server.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { recall, remember } from "./storage.js";
import { banner } from "./toast.js";

const KEY = "sign-out";

/** @type {HTMLElement | null} */
let shown = null;

function show() {
  const text = recall(KEY);
  shown?.remove();
  shown = text && banner([h("p", null, text), button("Dismiss", clearSignOut)]);
}

/** @param {string | null} text */
export function announceSignOut(text) {
  remember(KEY, text);
  show();
}

export const clearSignOut = () => announceSignOut(null);

addEventListener("storage", ({ key }) => key === `duelhall.${KEY}` && show());
show();
