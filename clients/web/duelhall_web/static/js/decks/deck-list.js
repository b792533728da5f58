// The deck editor's list of an account's decks for one game, with their unsaved edits.

import { api, path, Refusal } from "../api.js";
import { Draft } from "./draft.js";
import { storeUnsavedEdits, unsavedEdits } from "./unsaved.js";

export class DeckList {
  /** @type {Draft[]} */
  drafts;
  #game;
  #shape;

  /** @param {string} game @param {NonNullable<Guide["deck"]>} shape @param {SavedDeck[]} saved */
  constructor(game, shape, saved) {
    this.#game = game;
    this.#shape = shape;
    const edits = unsavedEdits().filter((edit) => edit.game === game);
    this.drafts = saved.map((deck) => {
      const { name, cards } = edits.find(({ id }) => id === deck.id) ?? deck;
      return new Draft(shape, name, cards, deck);
    });
    // These edits have no saved deck: it is new, deleted, or belongs to a signed-out account.
    for (const { id, name, cards } of edits)
      if (!saved.some((deck) => deck.id === id)) this.add(name, cards).origin = id;
  }

  /** The deck that plays unless another is chosen. */
  get inUse() {
    return this.drafts.find((draft) => draft.saved?.selected);
  }

  /**
   * Add an unsaved draft, numbering its name if that is taken.
   * @param {string} wanted @param {Deck} cards
   */
  add(wanted, cards) {
    let name = wanted;
    for (let number = 2; this.drafts.some((draft) => draft.name === name); number++)
      name = `${wanted.slice(0, 60)} ${number}`;
    const draft = new Draft(this.#shape, name, cards, null);
    this.drafts.push(draft);
    return draft;
  }

  /** Stores the unsaved edits for the next visit. */
  storeEdits() {
    const edits = this.drafts
      .filter((draft) => draft.isChanged && (draft.saved || draft.cards.flat().length))
      .map(({ saved, origin, name, cards }) => ({
        id: saved?.id ?? origin,
        game: this.#game,
        name,
        cards,
      }));
    storeUnsavedEdits([...unsavedEdits().filter(({ game }) => game !== this.#game), ...edits]);
  }

  /**
   * Save a draft. If its deck was deleted meanwhile, it is saved as a new one.
   * @param {Draft} draft
   */
  async save(draft) {
    const sent = { name: draft.name, cards: draft.cards };
    /** @type {SavedDeck} */
    const saved =
      (draft.saved && (await nullIfNotFound(api("PATCH", path`/decks/${draft.saved.id}`, sent)))) ??
      (await api("POST", "/decks", { ...sent, game: this.#game }));
    draft.saved = saved;
    if (draft.name === sent.name) draft.name = saved.name;
    return saved;
  }

  /**
   * Save a draft and select it for matches.
   * @param {Draft} draft
   */
  async use(draft) {
    const { id } = await this.save(draft);
    await api("PATCH", path`/decks/${id}`, { selected: true });
    for (const { saved } of this.drafts) if (saved) saved.selected = saved.id === id;
  }

  /** @param {Draft} draft */
  async remove(draft) {
    if (draft.saved) await nullIfNotFound(api("DELETE", path`/decks/${draft.saved.id}`));
    this.drafts.splice(this.drafts.indexOf(draft), 1);
  }
}

/**
 * Resolve to the request's result, or to null if the server has no such deck.
 * @param {Promise<any>} request
 */
const nullIfNotFound = (request) =>
  request.catch((problem) => {
    if (problem instanceof Refusal && problem.code === "not_found") return null;
    throw problem;
  });
