// Converts a deck to and from the text that `duelhall bot run --deck` reads: one stack a line, or
// JSON.

import { Refusal } from "../api.js";

// A blank line is skipped, so an empty stack needs a mark to keep its place.
const EMPTY_STACK = "-";

/** @param {string} name @param {Deck} cards */
export const deckToText = (name, cards) =>
  [`# ${name}`, ...cards.map((stack) => stack.join(" ") || EMPTY_STACK), ""].join("\n");

/** @param {string} message */
const parseError = (message) => new Refusal({ code: "bad_message", message });

/** @param {string} text @returns {Deck} */
export function deckFromText(text) {
  const deck = /^\s*[[{]/.test(text) ? fromJson(text) : fromLines(text);
  if (!deck.length) throw parseError("there is no card in this text");
  return deck;
}

/** @param {string} text */
const fromLines = (text) =>
  text
    .split(/[\r\n]+/)
    .map((line) => [
      ...(line
        .split("#")[0]
        .toLowerCase()
        .match(/[^\s,;"']+/g) ?? []),
    ])
    .filter((stack) => stack.length)
    .map((stack) => (stack.join() === EMPTY_STACK ? [] : stack));

/** @param {string} text */
function fromJson(text) {
  let deck;
  try {
    deck = JSON.parse(text.trim());
  } catch {
    throw parseError("this is not valid JSON; check its brackets, quotation marks and commas");
  }
  const isStack = (/** @type {unknown} */ stack) =>
    Array.isArray(stack) && stack.every((id) => typeof id === "string");
  if (Array.isArray(deck) && deck.every(isStack)) return deck;
  throw parseError("a deck in JSON is a list of stacks, each a list of card ids");
}
