/** @typedef {[stack: number, place: number]} Slot */

/** A deck being edited. It does not know what is legal: the server says. */
export class Draft {
  /** @type {Deck} */
  cards = [];
  /** The stack that a clicked card goes to. */
  active = 0;
  /** The id of the deck that it is an edit of, if the account has no such deck. @type {string | null} */
  origin = null;
  #shape;

  /** @param {NonNullable<Guide["deck"]>} shape @param {string} name @param {Deck} cards @param {SavedDeck | null} saved */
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
      JSON.stringify(this.#shaped(saved.cards)) !== JSON.stringify(this.cards)
    );
  }

  /** @param {Deck} cards */
  load(cards) {
    this.cards = this.#shaped(cards);
    this.active = Math.min(this.active, this.cards.length - 1);
  }

  /** Into the active stack or, if that is full, the next with room. @param {string} id */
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

  /** Puts a card before the one at `to`. @param {string} id @param {Slot | undefined} from @param {Slot} to */
  put(id, from, [stack, place]) {
    this.cards[stack].splice(place, 0, id);
    if (from) this.remove(from[0] === stack && from[1] >= place ? [stack, from[1] + 1] : from);
  }

  /** One place up or down, and past the end of a stack into the next. @param {Slot} from @param {1 | -1} step */
  nudge([stack, place], step) {
    const id = this.cards[stack][place];
    const neighbour = this.cards[stack + step];
    if (this.cards[stack][place + step] !== undefined)
      this.put(id, [stack, place], [stack, place + (step > 0 ? 2 : -1)]);
    else if (neighbour)
      this.put(id, [stack, place], [stack + step, step > 0 ? 0 : neighbour.length]);
  }

  /** A copy with every stack that a deck has, and any more only while they hold cards. @param {Deck} cards */
  #shaped(cards) {
    const length = Math.max(this.#shape.stacks, cards.findLastIndex((stack) => stack.length) + 1);
    return Array.from({ length }, (_, stack) => [...(cards[stack] ?? [])]);
  }
}
