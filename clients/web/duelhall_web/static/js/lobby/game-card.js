// One game in the lobby: its options, and each way to start it.

import { button, checkbox, dialog, field, PRIMARY, radioGroup, select } from "../controls.js";
import { BUILT_IN_DECK } from "../decks/confirm.js";
import { fill, h } from "../dom.js";
import { isMember } from "../policy.js";
import { poolField } from "../pool-field.js";
import { importOrReload } from "../retry.js";
import { readStored, writeStored } from "../storage.js";
import { clockText, idToLabel, listText } from "../format.js";
import { chooseBots } from "./levels.js";
import { challenge, createInvitation, joinQueue, openSandbox } from "./lazy-start.js";
import { queueTermsText } from "./queue-terms.js";

/** @type {Clock[]} */
const CLOCKS = [
  ...[
    [3, 2],
    [10, 5],
    [30, 20],
  ].map(([minutes, seconds]) => ({ initial_ms: minutes * 60_000, increment_ms: seconds * 1000 })),
  ...[1, 2, 3, 5, 7, 10, 14].map((days) => ({
    initial_ms: days * 86_400_000,
    increment_ms: 0,
    days,
  })),
];

const START_LABELS = {
  one: ["Invite a friend", "Challenge a player", "Find an opponent"],
  several: ["Invite friends", "Challenge players", "Find opponents"],
};

/** @type {(value: string, label?: string) => [string, string]} */
const choice = (value, label = value) => [value, label];

export class GameCard {
  /** @type {Lobby["house"]} */
  #houseBots = [];
  /** @type {Clock} */
  #queueClock;
  #queueTerms = h("p", { class: "muted queue-terms" });
  #game;
  #ladders;
  /** @type {{level: string, seats: number, clock: string, rated: boolean, deck: string, pool: string, options: Record<string, string>}} */
  #chosen;
  #clockSelect;
  #playButton;
  #learnButton = button("Learn to play", async () =>
    (await importOrReload(import("../guide/start.js"))).startGuidedGame(this.#game),
  );
  /** In the order of `START_LABELS`. */
  #startButtons = [
    button("", () => createInvitation(this.offer())),
    button("", () => this.#openChallengeDialog()),
    button("", () => this.#findOpponent()),
  ];
  #opponentLine = h("p", { class: "muted opponent-line", role: "status" });
  #summary = h("span", { class: "muted" });

  /**
   * @param {GameOnOffer} game
   * @param {import("./covers.js").Parts} parts
   * @param {SavedDeck[]} decks
   * @param {Clock} queueClock
   * @param {Ladder[]} ladders They matter only to a game that is not featured.
   */
  constructor(game, { guide, cover }, decks, queueClock, ladders) {
    this.#ladders = ladders.filter((ladder) => ladder.game === game.id);
    this.#queueClock = queueClock;
    this.#game = game;
    this.guide = guide;
    this.#chosen = {
      level: "",
      clock: "",
      rated: false,
      options: {},
      ...readStored(`offer.${game.id}`),
      deck: "",
      pool: "",
    };
    const levels = game.levels.map(({ name }) => name);
    // What was stored may no longer be on offer.
    if (!levels.includes(this.#chosen.level)) this.#chosen.level = levels[0];
    if (!game.seat_counts.includes(this.#chosen.seats)) this.#chosen.seats = game.seat_counts[0];
    this.#clockSelect = this.#newClockSelect();
    this.#playButton = button(`Play ${game.title}`, () => this.#botChallengeAction()?.(), {
      class: "button primary large",
    });
    this.element = h(
      "section",
      { class: "panel game-card", "aria-label": game.title },
      h("div", { class: "emblem", "aria-hidden": true }, cover.emblem?.()),
      h(
        "div",
        { class: "stack" },
        h(
          "div",
          { class: "about" },
          h("div", { class: "row spread" }, h("h2", null, game.title), this.#seatsField()),
          h("p", { class: "muted" }, guide.summary),
        ),
        this.#hasHouse() &&
          radioGroup(
            "Bot level",
            levels.map((level) => choice(level)),
            this.#chosen.level,
            (level) => this.#choose({ level }),
          ),
        h(
          "div",
          null,
          h(
            "div",
            { class: "play-buttons" },
            this.#playButton,
            !!cover.lessons && this.#learnButton,
          ),
          this.#opponentLine,
        ),
        h(
          "div",
          { class: "start-buttons" },
          this.#startButtons,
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
    const rated = chosen.rated && !!clock && !pool && this.#canBeRated();
    return { ...terms, rated, deck, pool, seats: chosen.seats };
  }

  /**
   * Challenge a player. If the card is set to more seats, ask first who takes the others.
   * @param {string} name
   */
  challengePlayer(name) {
    return this.#chosen.seats > 2
      ? this.#openChallengeDialog(name)
      : challenge([name], this.offer());
  }

  #hasHouse() {
    return this.#game.is_featured || this.#ladders.some(({ house }) => house);
  }

  #hasLadder() {
    return (
      this.#game.is_featured || this.#ladders.some(({ seats }) => seats === this.#chosen.seats)
    );
  }

  #canBeRated() {
    return isMember() && this.#hasLadder();
  }

  #queueTermsText() {
    return queueTermsText(this.#queueClock, this.#hasLadder());
  }

  /** Make an invitation that the lobby shows to everyone. */
  #listInLobby() {
    return createInvitation({ ...this.offer(), listed: true });
  }

  /** Join the queue. Its terms are fixed, so a player who has chosen others is asked first. */
  #findOpponent() {
    const { clock, rated, options, pool } = this.offer();
    if (clock?.days) return this.#listInLobby();
    const join = () => joinQueue(this.offer(), this.#hasLadder(), () => this.#botChallengeAction());
    const fitsClock =
      !clock || (clockText(clock) === clockText(this.#queueClock) && rated === this.#canBeRated());
    const isStandard = Object.entries(options).every(
      ([name, value]) => value === this.#game.options[name][0],
    );
    if (fitsClock && isStandard && !pool) return join();
    const box = dialog(
      "Not on your terms",
      h(
        "p",
        null,
        `Find an opponent plays ${this.#queueTermsText()}, with the standard options and cards. To play on the terms that you set, wait in the lobby, or invite someone.`,
      ),
      button(`Play ${clockText(this.#queueClock)}`, () => (box.close(), join()), PRIMARY),
      button("Wait in the lobby on my terms", () => this.#listInLobby()),
      button("Invite a friend on my terms", () => createInvitation(this.offer())),
    );
  }

  #level() {
    return /** @type {Level} */ (this.#game.levels.find(({ name }) => name === this.#chosen.level));
  }

  /** Return `count` house bots for the chosen level, or null if there are not so many. */
  #bots(count = this.#chosen.seats - 1) {
    return this.#hasHouse() ? chooseBots(this.#game, this.#level(), count, this.#houseBots) : null;
  }

  #whyNoBots() {
    if (!this.#hasHouse())
      return "The house bots play this game only if the operator asks. You can play a friend, or a bot of your own.";
    if (!this.#houseBots.length) return "No house bot is online. You can still play a friend.";
    if (!this.#bots(1)) return "That bot is offline. Try another level.";
    return `Too few house bots can play for a match of ${this.#chosen.seats}.`;
  }

  /** Return a function that challenges the chosen level's bots, or null if there are too few. */
  #botChallengeAction() {
    const bots = this.#bots();
    return bots ? () => challenge(bots, this.#botOffer()) : null;
  }

  /** Bots play no correspondence, so with days for each move their match is untimed. */
  #botOffer() {
    const offer = this.offer();
    const clock = offer.clock?.days ? null : offer.clock;
    return { ...offer, clock, rated: offer.rated && !!clock && this.#level().can_be_rated };
  }

  /**
   * Apply and store a change of options, and redraw what depends on them.
   * @param {object} change
   */
  #choose(change) {
    writeStored(`offer.${this.#game.id}`, Object.assign(this.#chosen, change));
    const bots = this.#bots();
    Object.assign(this.#playButton, { disabled: !bots, hidden: !this.#hasHouse() });
    this.#learnButton.disabled = !chooseBots(this.#game, this.#game.levels[0], 1, this.#houseBots);
    const { clock, rated, pool } = this.offer();
    const botTerms = this.#botOffer().rated ? "rated" : clock?.days ? "untimed" : "unrated";
    const opponent = bots ? `Against ${listText(bots)}, ${botTerms}` : this.#whyNoBots();
    if (this.#opponentLine.textContent !== opponent) fill(this.#opponentLine, opponent);
    const exception =
      clock?.days || this.#level().can_be_rated ? "" : `, but not at ${this.#chosen.level}`;
    const ratedText = rated ? `rated${exception}` : "unrated";
    fill(this.#summary, [clockText(clock), ratedText, pool].filter(Boolean).join(", "));
    const box = /** @type {HTMLInputElement} */ (this.element.querySelector("[type=checkbox]"));
    Object.assign(box, { disabled: !clock || !!pool || !this.#canBeRated(), checked: rated });
    const labels = START_LABELS[this.#chosen.seats > 2 ? "several" : "one"];
    this.#startButtons.forEach(
      (each, n) => each.textContent === labels[n] || fill(each, labels[n]),
    );
    const found = clock?.days ? "lists your offer in the lobby" : this.#queueTermsText();
    fill(this.#queueTerms, `${labels[2]}: ${found}`);
    this.#clockSelect.value = this.#chosen.clock;
  }

  #newClockSelect() {
    const clocks = [choice("", "Untimed"), ...CLOCKS.map((clock) => choice(clockText(clock)))];
    return select(clocks, this.#chosen.clock, (clock) => this.#choose({ clock }));
  }

  #seatsField() {
    const counts = this.#game.seat_counts.map((count) => choice(`${count}`));
    const choose = (/** @type {string} */ seats) => this.#choose({ seats: +seats });
    return counts.length > 1 && radioGroup("Players", counts, `${this.#chosen.seats}`, choose);
  }

  /** @param {SavedDeck[]} decks */
  #optionFields(decks) {
    const chosen = this.#chosen;
    const own = decks.filter((deck) => deck.game === this.#game.id);
    const deckChoices = [
      choice("", own.find((deck) => deck.selected)?.name ?? BUILT_IN_DECK),
      ...own.filter((deck) => !deck.selected).map((deck) => choice(deck.name)),
      choice("random", "A random deck"),
    ];
    const needed = !isMember()
      ? "a registered account"
      : this.#game.is_featured
        ? "a clock"
        : "a clock and a ladder";
    return h(
      "div",
      { class: "stack" },
      field("Clock", this.#clockSelect),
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
      checkbox(`Rated (needs ${needed})`, chosen.rated, (rated) => this.#choose({ rated })),
    );
  }

  /** Ask for each opponent's name. House bots are suggested for all but the first. */
  async #openChallengeDialog(first = "") {
    const { openChallengeDialog } = await importOrReload(import("./challenge-dialog.js"));
    const count = this.#chosen.seats - 2;
    const bots = this.offer().clock?.days ? null : this.#bots(count);
    const suggested = [first, ...(bots ?? Array(count).fill(""))];
    const clockField = field("Clock", this.#newClockSelect());
    openChallengeDialog(this.#game.title, suggested, clockField, () => this.offer());
  }
}
