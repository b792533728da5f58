// A banner that says why the user was signed out, until they dismiss it or sign in. The text is
// stored, as only the first of several tabs hears the reason from the server.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { readStored, writeStored } from "./storage.js";
import { banner } from "./toast.js";

const KEY = "sign-out";

/** @type {HTMLElement | null} */
let shown = null;

function show() {
  const text = readStored(KEY);
  shown?.remove();
  shown = text && banner([h("p", null, text), button("Dismiss", clearSignOut)]);
}

/** @param {string | null} text */
export function announceSignOut(text) {
  writeStored(KEY, text);
  show();
}

export const clearSignOut = () => announceSignOut(null);

addEventListener("storage", ({ key }) => key === `duelhall.${KEY}` && show());
show();
