// Stores unsaved deck edits. They last as long as the tab, through reloads and sign-outs.

/** @typedef {{id: string | null, game: string, name: string, cards: Deck}} Edit `id` is the saved deck's. */

const KEY = "duelhall.unsaved-decks";

/** @returns {Edit[]} */
export const unsavedEdits = () => JSON.parse(sessionStorage.getItem(KEY) ?? "[]");

/** @param {Edit[]} edits */
export const storeUnsavedEdits = (edits) => sessionStorage.setItem(KEY, JSON.stringify(edits));

addEventListener("beforeunload", (event) => unsavedEdits().length && event.preventDefault());
