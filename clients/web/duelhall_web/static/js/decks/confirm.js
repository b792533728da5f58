// Checks the player's deck before a match is requested: it must be legal, with no forgotten edits.

import { api, path } from "../api.js";
import { button, dialog, PRIMARY } from "../controls.js";
import { h } from "../dom.js";
import { socket } from "../socket.js";
import { capitalize } from "../format.js";
import { storeUnsavedEdits, unsavedEdits } from "./unsaved.js";

/** The name shown for the deck of a player who has selected none. */
export const BUILT_IN_DECK = "The built-in deck";

/**
 * Resolve to whether the match may be requested. It is false if the deck is illegal, or the player
 * cancelled the question about its unsaved edits.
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
    h("p", null, capitalize(deck.problems[0]), "."),
    editorLink(deck, PRIMARY),
  );
  return false;
}

/** @param {SavedDeck} deck @param {object} style */
const editorLink = ({ id }, style) =>
  h("a", { ...style, href: path`/decks?deck=${id}` }, "Open the deck");

/**
 * Resolve to "save" to save the edits, "saved" to play the saved cards, or "" to cancel.
 * @param {SavedDeck} deck @returns {Promise<string>}
 */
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

/**
 * Save an edit's cards but not its name, as the offer may refer to the deck by its old name.
 * @param {SavedDeck} deck @param {import("./unsaved.js").Edit} edit
 */
async function saveCards({ id }, { name, cards }) {
  /** @type {SavedDeck} */
  const saved = await api("PATCH", path`/decks/${id}`, { cards });
  if (name === saved.name) storeUnsavedEdits(unsavedEdits().filter((edit) => edit.id !== id));
  return saved;
}
