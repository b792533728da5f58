// One game in the lobby: its options, and each way to start it.

import { button, checkbox, dialog, field, form, PRIMARY, radioGroup, select } from "../controls.js";
import { BUILT_IN_DECK } from "../decks/confirm.js";
import { fill, h } from "../dom.js";
import { isMember } from "../policy.js";
import { poolField } from "../pool-field.js";
import { readStored, writeStored } from "../storage.js";
import { clockText, idToLabel } from "../format.js";
import { BEGINNER, levelsOf } from "./levels.js";
import {
  challenge,
  createInvitation,
  joinQueue,
  queueTermsText,
  openSandbox,
} from "./start-match.js";

const CLOCKS = [
  [3, 2],
  [10, 5],
  [30, 20],
].map(([minutes, seconds]) => ({
  initial_ms: minutes * 60_000,
  increment_ms: seconds * 1000,
}));

export class GameCard {
  /** @type {Lobby["house"]} */
  #houseBots = [];
  /** @type {Clock} */
  #queueClock;
  #queueTerms = h("p", { class: "muted queue-terms" });
  #game;
  /** @type {{level: string, clock: string, rated: boolean, deck: string, pool: string, options: Record<string, string>}} */
  #chosen;
  #playButton;
  #opponentLine = h("p", { class: "muted opponent-line", role: "status" });
  #summary = h("span", { class: "muted" });

  /**
   * @param {GameOnOffer} game
   * @param {{guide: Guide, board: BoardModule}} parts
   * @param {SavedDeck[]} decks
   * @param {Clock} queueClock
   */
  constructor(game, { guide, board }, decks, queueClock) {
    this.#queueClock = queueClock;
    this.#game = game;
    this.guide = guide;
    this.#chosen = {
      level: BEGINNER,
      clock: "",
      rated: false,
      options: {},
      ...readStored(`offer.${game.id}`),
      deck: "",
      pool: "",
    };
    this.#playButton = button(`Play ${game.title}`, () => this.#botChallengeAction()?.(), {
      class: "button primary large",
    });
    const levels = Object.keys(levelsOf(game.id)).map(
      (level) => /** @type {[string, string]} */ ([level, level]),
    );
    this.element = h(
      "section",
      { class: "panel game-card", "aria-label": game.title },
      h("div", { class: "emblem", "aria-hidden": true }, board.emblem?.()),
      h(
        "div",
        { class: "stack" },
        h(
          "div",
          { class: "about" },
          h("h2", null, game.title),
          h("p", { class: "muted" }, guide.summary),
        ),
        radioGroup("Bot level", levels, this.#chosen.level, (level) => this.#choose({ level })),
        h("div", null, this.#playButton, this.#opponentLine),
        h(
          "div",
          { class: "start-buttons" },
          button("Invite a friend", () => createInvitation(this.offer())),
          button("Challenge a player", () => this.#openChallengeDialog()),
          button("Find an opponent", () => this.#findOpponent()),
          game.has_sandbox && button("Sandbox", () => openSandbox(this.offer())),
        ),
        this.#queueTerms,
        h(
          "details",
          null,
          h("summary", null, "Options ", this.#summary),
          this.#optionFields(decks),
        ),
      ),
    );
  }

  /** @param {Lobby} lobby */
  update({ house }) {
    this.#houseBots = house;
    this.#choose({});
  }

  /** Return the terms and the deck that the card's controls are set to. @returns {Offer} */
  offer() {
    const chosen = this.#chosen;
    const clock = CLOCKS.find((each) => clockText(each) === chosen.clock) ?? null;
    const options = Object.entries(this.#game.options).map(([name, values]) => [
      name,
      values.find((value) => String(value) === chosen.options[name]) ?? values[0],
    ]);
    const terms = { game: this.#game.id, options: Object.fromEntries(options), clock };
    const [deck, pool] = [chosen.deck || undefined, chosen.pool || undefined];
    return { ...terms, rated: chosen.rated && !!clock && !pool && isMember(), deck, pool };
  }

  /** Join the queue. Its terms are fixed, so a player who has chosen others is asked first. */
  #findOpponent() {
    const { clock, rated, options, pool } = this.offer();
    const join = () => joinQueue(this.offer(), () => this.#botChallengeAction());
    const fitsClock =
      !clock || (clockText(clock) === clockText(this.#queueClock) && rated === isMember());
    const isStandard = Object.entries(options).every(
      ([name, value]) => value === this.#game.options[name][0],
    );
    if (fitsClock && isStandard && !pool) return join();
    const box = dialog(
      "Not on your terms",
      h(
        "p",
        null,
        `Find an opponent plays ${queueTermsText(this.#queueClock)}, with the standard options and cards. To play on the terms that you set, invite or challenge someone.`,
      ),
      button(`Play ${clockText(this.#queueClock)}`, () => (box.close(), join()), PRIMARY),
      button("Invite a friend on my terms", () => createInvitation(this.offer())),
    );
  }

  #onlineBot() {
    const plays = (/** @type {OnlinePlayer} */ bot) => bot.games?.includes(this.#game.id) ?? true;
    const online = this.#houseBots.filter(plays).map((bot) => bot.name);
    return levelsOf(this.#game.id)[this.#chosen.level]?.find((name) => online.includes(name));
  }

  /** Return a function that challenges the chosen level's bot, or null if it is offline. */
  #botChallengeAction() {
    const bot = this.#onlineBot();
    return bot ? () => challenge(bot, { ...this.offer(), rated: this.#isBotRated() }) : null;
  }

  #isBotRated() {
    return this.offer().rated && this.#chosen.level !== BEGINNER;
  }

  /**
   * Apply and store a change of options, and redraw what depends on them.
   * @param {object} change
   */
  #choose(change) {
    writeStored(`offer.${this.#game.id}`, Object.assign(this.#chosen, change));
    const bot = this.#onlineBot();
    const absent = this.#houseBots.length
      ? "That bot is offline. Try another level."
      : "No house bot is online. You can still play a friend.";
    this.#playButton.disabled = !bot;
    const opponent = bot ? `Against ${bot}, ${this.#isBotRated() ? "rated" : "unrated"}` : absent;
    if (this.#opponentLine.textContent !== opponent) fill(this.#opponentLine, opponent);
    const { clock, rated, pool } = this.offer();
    const ratedText = this.#isBotRated()
      ? "rated"
      : rated
        ? `rated, but not at ${BEGINNER}`
        : "unrated";
    fill(this.#summary, [clockText(clock), ratedText, pool].filter(Boolean).join(", "));
    const box = /** @type {HTMLInputElement} */ (this.element.querySelector("[type=checkbox]"));
    Object.assign(box, { disabled: !clock || !!pool || !isMember(), checked: rated });
    fill(this.#queueTerms, `Find an opponent: ${queueTermsText(this.#queueClock)}`);
  }

  /** @param {SavedDeck[]} decks */
  #optionFields(decks) {
    const chosen = this.#chosen;
    /** @type {(value: string, label?: string) => [string, string]} */
    const choice = (value, label = value) => [value, label];
    const clocks = [choice("", "Untimed"), ...CLOCKS.map((clock) => choice(clockText(clock)))];
    const own = decks.filter((deck) => deck.game === this.#game.id);
    const deckChoices = [
      choice("", own.find((deck) => deck.selected)?.name ?? BUILT_IN_DECK),
      ...own.filter((deck) => !deck.selected).map((deck) => choice(deck.name)),
      choice("random", "A random deck"),
    ];
    return h(
      "div",
      { class: "stack" },
      field(
        "Clock",
        select(clocks, chosen.clock, (clock) => this.#choose({ clock })),
      ),
      Object.entries(this.#game.options).map(([name, values]) => {
        const choices = values
          .map(String)
          .map((value) => choice(value, this.guide.options[name]?.[value]));
        const choose = (/** @type {string} */ value) =>
          this.#choose({ options: { ...chosen.options, [name]: value } });
        return field(idToLabel(name), select(choices, chosen.options[name], choose));
      }),
      poolField(this.#game, "", (pool) => this.#choose({ pool })),
      this.#game.has_decks &&
        field(
          "Deck",
          select(deckChoices, "", (deck) => this.#choose({ deck })),
        ),
      checkbox(
        `Rated (needs ${isMember() ? "a clock" : "a registered account"})`,
        chosen.rated,
        (rated) => this.#choose({ rated }),
      ),
    );
  }

  #openChallengeDialog() {
    const name = h("input", { required: true, autofocus: true, autocapitalize: "none" });
    async function send() {
      await challenge(name.value.trim(), offer);
      box.close();
    }
    const offer = this.offer();
    const box = dialog(
      `Challenge to ${this.#game.title}`,
      form(field("Their name", name), "Send the challenge", send),
    );
  }
}
