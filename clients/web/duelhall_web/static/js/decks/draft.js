// A deck while it is being edited. The server decides whether it is legal.

/** @typedef {[stack: number, place: number]} Slot */

/** A deck's name and cards, and the saved deck that they are compared with. */
export class Draft {
  /** @type {Deck} */
  cards = [];
  /** The stack that a clicked card goes to. */
  active = 0;
  /**
   * The id of the deck that this was edited from, if the account has lost that deck.
   * @type {string | null}
   */
  origin = null;
  #shape;

  /**
   * @param {NonNullable<Guide["deck"]>} shape
   * @param {string} name
   * @param {Deck} cards
   * @param {SavedDeck | null} saved
   */
  constructor(shape, name, cards, saved) {
    this.#shape = shape;
    this.name = name;
    this.saved = saved;
    this.load(cards);
  }

  get isChanged() {
    const { saved } = this;
    return (
      !saved ||
      saved.name !== this.name ||
      JSON.stringify(this.#normalize(saved.cards)) !== JSON.stringify(this.cards)
    );
  }

  /** @param {Deck} cards */
  load(cards) {
    this.cards = this.#normalize(cards);
    this.active = Math.min(this.active, this.cards.length - 1);
  }

  /**
   * Add a card to the active stack or, if that is full, to the next with room.
   * @param {string} id
   */
  add(id) {
    const order = this.cards.map((_, step) => (this.active + step) % this.cards.length);
    this.active = order.find((stack) => this.cards[stack].length < this.#shape.most) ?? this.active;
    this.cards[this.active].push(id);
  }

  /** @param {string} id @returns {Slot | undefined} */
  find(id) {
    const stack = this.cards.findIndex((cards) => cards.includes(id));
    return stack < 0 ? undefined : [stack, this.cards[stack].indexOf(id)];
  }

  /** @param {Slot} slot */
  remove([stack, place]) {
    this.cards[stack].splice(place, 1);
    this.load(this.cards);
  }

  /**
   * Insert a card before the one at `to`, and remove it from `from`.
   * @param {string} id @param {Slot | undefined} from @param {Slot} to
   */
  put(id, from, [stack, place]) {
    this.cards[stack].splice(place, 0, id);
    if (from) this.remove(from[0] === stack && from[1] >= place ? [stack, from[1] + 1] : from);
  }

  /**
   * Move a card one place up or down, or past the end of its stack into the next.
   * @param {Slot} from @param {1 | -1} step
   */
  shift([stack, place], step) {
    const id = this.cards[stack][place];
    const neighbour = this.cards[stack + step];
    if (this.cards[stack][place + step] !== undefined)
      this.put(id, [stack, place], [stack, place + (step > 0 ? 2 : -1)]);
    else if (neighbour)
      this.put(id, [stack, place], [stack + step, step > 0 ? 0 : neighbour.length]);
  }

  /**
   * Return a copy that has every required stack, and further stacks only if they hold cards.
   * @param {Deck} cards
   */
  #normalize(cards) {
    const length = Math.max(this.#shape.stacks, cards.findLastIndex((stack) => stack.length) + 1);
    return Array.from({ length }, (_, stack) => [...(cards[stack] ?? [])]);
  }
}
