// Before a match is asked for, makes sure that the deck that will play is the one that is meant.

import { api, path } from "../api.js";
import { button, dialog, PRIMARY } from "../controls.js";
import { h } from "../dom.js";
import { socket } from "../socket.js";
import { capital } from "../words.js";
import { keepEdits, unsavedEdits } from "./unsaved.js";

/** What plays for someone who has no deck in use. */
export const BUILT_IN_DECK = "The built-in deck";

/**
 * False if the player is not to go on: the deck is illegal, or they turned back from its edits.
 * @param {{game: string, deck?: string | Deck, pool?: string}} offer
 */
export async function confirmDeck({ game, deck: choice, pool }) {
  if (!socket.account || Array.isArray(choice)) return true;
  /** @type {{decks: SavedDeck[]}} */
  const { decks } = await api("GET", path`/decks?game=${game}`);
  let deck = decks.find(({ name, selected }) => (choice ? name === choice : selected));
  const edit = unsavedEdits().find(({ id }) => id === deck?.id);
  if (deck && edit && JSON.stringify(edit.cards) !== JSON.stringify(deck.cards)) {
    const answer = await askAboutEdits(deck);
    if (!answer) return false;
    if (answer === "save") deck = await saveCards(deck, edit);
  }
  // `problems` is for the default cards. With others, the server's refusal names the deck.
  if (!deck?.problems.length || pool) return true;
  dialog(
    `${deck.name} cannot be played`,
    h("p", null, capital(deck.problems[0]), "."),
    editorLink(deck, PRIMARY),
  );
  return false;
}

/** @param {SavedDeck} deck @param {object} style */
const editorLink = ({ id }, style) =>
  h("a", { ...style, href: path`/decks?deck=${id}` }, "Open the deck");

/** Resolves to "save", "saved", or "" for neither. @param {SavedDeck} deck @returns {Promise<string>} */
const askAboutEdits = (deck) =>
  new Promise((resolve) => {
    const box = dialog(
      `${deck.name} has unsaved changes`,
      button("Save them and go on", () => box.close("save"), PRIMARY),
      button("Go on with the old cards", () => box.close("saved")),
      editorLink(deck, { class: "button" }),
    );
    box.addEventListener("close", () => resolve(box.returnValue));
  });

/** Keeps the old name, by which the offer may know the deck. @param {SavedDeck} deck @param {import("./unsaved.js").Edit} edit */
async function saveCards({ id }, { name, cards }) {
  /** @type {SavedDeck} */
  const saved = await api("PATCH", path`/decks/${id}`, { cards });
  if (name === saved.name) keepEdits(unsavedEdits().filter((edit) => edit.id !== id));
  return saved;
}
