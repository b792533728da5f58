// Arcomage's board. It holds no rules: legal moves, previews and events come from the server.

import { PreviewTarget, tapAgainHint, isUsingTouch } from "/static/js/move-input.js";
import { fill, h, icon, shouldIgnoreKey, fillKeepingFocus, sleep, srOnly } from "/static/js/dom.js";
import { ICONS } from "/static/js/icons.js";
import { addTooltip } from "/static/js/tooltip.js";
import { fillTemplate, formatSigned, verdictText } from "/static/js/format.js";
import { cardDetail, cardFace, cardText } from "./art.js";
import { PlayedCard } from "./played-card.js";
import { PlayerPanel } from "./player-panel.js";

export { drawNote } from "./scorer-note.js";
export const lessons = () => import("./lessons.js");
export const stylesheet = new URL("board.css", import.meta.url).pathname;

/** @type {BoardModule["keys"]} */
export const keys = [
  ["1–6", "choose a card, as do the arrows from there"],
  ["Enter", "plays it, and D discards it"],
];

/**
 * Where each arrow key moves the focus. Each card's Play button is followed by its Discard.
 * @type {Record<string, (at: number) => number>}
 */
const ARROWS = {
  ArrowLeft: (at) => at - 2,
  ArrowRight: (at) => at + 2,
  ArrowUp: (at) => at - (at % 2),
  ArrowDown: (at) => at - (at % 2) + 1,
};

/** @type {Record<string, string>} */
const FOLLOW_UPS = { again: "moves again", must_discard: "must discard" };

/**
 * Return the events that the card caused, without the production that follows.
 * @param {GameEvent[]} events
 */
const cardEvents = (events) => events.filter((event) => event.stat && event.type !== "produce");

/** @param {GameEvent[]} events @param {number} mover @param {string} other */
const changesText = (events, mover, other) =>
  cardEvents(events)
    .filter((event) => event.type !== "pay")
    .map(
      ({ seat, stat, change }) =>
        `${formatSigned(change)}\u00a0${seat === mover ? "" : other}${stat}`,
    )
    .join(", ");

/** @type {Record<string, string>} */
const PAST_TENSES = { play: "played", discard: "discarded" };

/**
 * Describe the card that led to a state.
 * @param {State} state @returns {import("./played-card.js").Shown | null}
 */
function lastCard({ last, players, seat: viewer }) {
  if (!last) return null;
  const [{ type, card }] = last.events;
  const isOwn = last.seat === viewer;
  const followUp = FOLLOW_UPS[last.events[last.events.length - 1].type];
  return {
    move: `${type}:${card}`,
    caption: `${isOwn ? "You" : players[last.seat]} ${PAST_TENSES[type]}`,
    followUp: isOwn ? followUp?.replace("moves", "move") : followUp,
  };
}

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const { guide, near } = table;
  const { phrases } = guide;
  /** @type {State} */
  let state;
  /** Return the seat whose hand is shown. On the analysis page it changes with the turn. */
  const handSeat = () => state.seat ?? near;
  /** @type {Map<string, Preview>} */
  let previews = new Map();
  let isFlipped = false;
  /** The viewer's move, until the server has answered it. @type {string | null} */
  let pending = null;
  /** Where in the hand the viewer last chose a card, as a hand can hold two of one kind. */
  let chosenPlace = 0;
  /** @type {{move: string, seat: number} | null} */
  let suggestion = null;

  const panels = [0, 1].map((seat) => new PlayerPanel(guide, seat === near ? "near" : "far"));
  const [own, other] = [panels[near], panels[1 - near]];
  const previewed = new PreviewTarget(drawPreview);
  const playerLabels = h("div", { class: "ar-players" });
  const goal = h("div", { class: "ar-goal" });
  const played = new PlayedCard(guide, previewed);
  // A narrow screen cuts a card's long text short, and shows the whole of it here.
  const reading = h("div", { class: "ar-reading", "aria-hidden": true });
  const hand = h("div", { class: "ar-hand", role: "group", "aria-label": "Your hand" });
  const previewText = h("p", { class: "ar-preview", "aria-live": "polite" });
  const scene = h("div", { class: "ar-scene" }, goal, own.castle, played.element, other.castle);
  const element = h(
    "div",
    { class: "ar with-stars" },
    playerLabels,
    own.stocks,
    scene,
    reading,
    other.stocks,
    h("div", { class: "ar-victories" }, own.progress, other.progress),
    previewText,
    hand,
  );

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!element.isConnected) return removeEventListener("keydown", onKey);
    if (shouldIgnoreKey(event)) return;
    const slot = hand.children[+event.key - 1];
    const focused = hand.querySelector(".ar-slot:focus-within");
    if (slot) slot.querySelector("button")?.focus();
    else if (/^(d|Delete)$/i.test(event.key))
      /** @type {HTMLElement | undefined} */ (focused?.lastChild)?.click();
  }
  addEventListener("keydown", onKey);
  hand.onkeydown = (event) => {
    if (shouldIgnoreKey(event) || !(event.key in ARROWS)) return;
    event.preventDefault();
    const controls = [...hand.querySelectorAll("button")];
    const at = controls.findIndex((control) => control === event.target);
    controls.at(ARROWS[event.key](at) % controls.length)?.focus();
  };

  function drawPreview() {
    const move = previewed.target?.split(" ")[0] ?? "";
    const [verb, id] = move.split(":");
    fill(reading, id && !pending && cardText(id, guide));
    if (!state.legal.length) return;
    const preview = previews.get(move);
    panels.forEach((panel, seat) =>
      panel.showChanges(cardEvents(preview?.events ?? []).filter((event) => event.seat === seat)),
    );
    for (const control of hand.querySelectorAll("button"))
      control.classList.toggle("previewed", control.dataset.target === previewed.target);
    const card = guide.cards[id];
    if (!card || verb === "read") return void fill(previewText);
    if (!state.legal.includes(move)) {
      const stock = state.view.players[handSeat()][card.resource];
      const unplayable =
        state.view.phase === "discard" ? phrases.must_discard : phrases.unaffordable;
      const whyIllegal = verb === "play" ? unplayable : phrases.undiscardable;
      return void fill(previewText, fillTemplate(whyIllegal, { ...card, stock }));
    }
    const effectText =
      verb === "play"
        ? preview &&
          `${card.name}: ${changesText(preview.events, handSeat(), "their ") || "no number changes"}. `
        : `${fillTemplate(phrases.discard, card)} `;
    const verdict = verdictText(preview?.result ?? null, handSeat());
    fill(previewText, effectText, h("b", null, verdict), tapAgainHint("confirm"));
  }

  /** @param {string} id @param {number} place */
  function slot(id, place) {
    /** @type {(verb: string, content: Child) => HTMLElement} */
    const control = (verb, content) => {
      const move = `${verb}:${id}`;
      const isLegal = state.legal.includes(move);
      const target = `${move} ${place}`;
      const properties = {
        type: "button",
        class: `ar-${verb}`,
        "data-key": `${verb} ${place}`,
        "data-target": target,
      };
      const element = h(
        "button",
        { ...properties, "data-move": isLegal && move, "aria-disabled": !isLegal },
        content,
      );
      return previewed.attach(element, target, () => {
        chosenPlace = place;
        if (isLegal) table.play(move);
      });
    };
    return h(
      "div",
      { class: "ar-slot" },
      // The card shows its own text, so only a touch screen, which is small, gets a tooltip.
      addTooltip(
        control("play", [srOnly("Play"), cardFace(id, guide)]),
        () => isUsingTouch() && cardDetail(id, guide),
      ),
      control("discard", [
        icon(ICONS.bin),
        h("span", { class: "ar-verb" }, "Discard"),
        srOnly(guide.cards[id].name),
      ]),
    );
  }

  /** Release a tapped card, whose text would cover the next card played. */
  const forgetTap = () => isUsingTouch() && previewed.set(null);

  function placePlayers() {
    const [left, right] = isFlipped ? [1 - near, near] : [near, 1 - near];
    fill(playerLabels, table.plate(left), table.plate(right));
    panels[left].placeAt("left");
    panels[right].placeAt("right");
  }

  /** Return the button for a move, if the hand shows its card. @param {string} move */
  function buttonFor(move) {
    const buttons = [...hand.querySelectorAll("button")];
    const starting = (/** @type {string} */ start) =>
      buttons.find(({ dataset }) => dataset.target?.startsWith(start));
    return starting(`${move} ${chosenPlace}`) ?? starting(`${move} `);
  }

  /** Mark the pending move and the suggested one, and draw the card between the castles. */
  function drawMarks() {
    const emptied = pending && buttonFor(pending)?.parentElement;
    const advised = !pending && suggestion?.seat === handSeat() && buttonFor(suggestion.move);
    for (const each of hand.children) each.classList.toggle("ar-emptied", each === emptied);
    for (const each of hand.querySelectorAll("button"))
      each.classList.toggle("suggested", each === advised);
    if (pending) {
      const caption = `You ${PAST_TENSES[pending.split(":")[0]]}`;
      played.show({ move: pending, caption, mark: "pending" });
      if (emptied) played.setOrigin(emptied);
    } else if (suggestion && !advised) {
      const caption = `Better to ${suggestion.move.split(":")[0]}`;
      played.show({ move: suggestion.move, caption, mark: "suggested" });
    } else played.show(lastCard(state));
  }

  return {
    element,
    show(shown) {
      const isNewTurn = shown.turn !== state?.turn;
      state = shown;
      if (isNewTurn) {
        previews = new Map();
        pending = suggestion = null;
        forgetTap();
      }
      if (!playerLabels.firstChild) placePlayers();
      panels.forEach((panel, seat) => panel.show(state.view.players[seat], state.info, seat));
      fill(
        goal,
        h("span", null, `Goal ${state.info.win_tower}`),
        h("span", null, `Deck ${state.view.deck_size}`, srOnly("cards")),
      );
      fillKeepingFocus(hand, state.view.players[handSeat()].hand?.map(slot));
      element.classList.toggle("no-hand", !hand.firstChild);
      drawMarks();
      hand.classList.toggle("waiting", !state.legal.length);
      hand.classList.toggle(
        "discarding",
        state.legal.length > 0 && !state.legal.some((move) => move.startsWith("play")),
      );
      fill(previewText);
      const known = previews;
      if (!state.legal.length || known.size) return drawPreview();
      table.preview(state.legal).then((answers) => {
        for (const preview of answers) known.set(preview.move, preview);
        drawPreview();
      });
    },
    async animate(after, stepMs, signal) {
      const { seat: mover, events } = /** @type {LastMove} */ (after.last);
      forgetTap();
      played.show(lastCard(after));
      if (!pending) {
        const from = `${(mover === near) === isFlipped ? 60 : -60}% 30%`;
        played.element.animate(
          { translate: [from, "0 0"], opacity: [0, 1] },
          { duration: stepMs, easing: "ease-out" },
        );
      }
      await sleep(stepMs, signal);
      // What the card did stays up twice as long as the production after it.
      for (const [step, length] of /** @type {const} */ ([
        [cardEvents(events), 2],
        [events.filter((event) => event.type === "produce"), 1],
      ])) {
        if (signal.aborted || !step.length) continue;
        for (const { seat, stat, value } of step) panels[seat].set(stat, value);
        panels.forEach((panel, seat) =>
          panel.showChanges(step.filter((event) => event.seat === seat)),
        );
        await sleep(length * stepMs, signal);
      }
    },
    showPending(move) {
      if (move === pending) return;
      pending = move;
      fill(reading);
      drawMarks();
    },
    suggest(move, seat) {
      if (!move && !suggestion) return;
      suggestion = move ? { move, seat } : null;
      drawMarks();
    },
    flip(flipped) {
      isFlipped = flipped;
      placePlayers();
    },
    prompt({ view, last, legal }) {
      if (view.phase === "discard") return phrases.must_discard;
      const opening = last?.events.at(-1)?.type === "again" ? "You move again!" : "Your move.";
      const canPlay = legal.some((move) => move.startsWith("play"));
      return `${opening} ${canPlay ? phrases.choose : phrases.nothing_affordable}`;
    },
  };
}

/** @type {NonNullable<BoardModule["nameMove"]>} */
export function nameMove(move, _, { guide }) {
  const [verb, card] = move.split(":");
  return `${verb} ${guide.cards[card].name}`;
}

/** @type {NonNullable<BoardModule["sound"]>} */
export function sound({ last }) {
  const { seat: mover, events } = /** @type {LastMove} */ (last);
  if (events[0].type === "discard") return "discard";
  const built = cardEvents(events).filter(({ stat }) => stat === "tower" || stat === "wall");
  if (built.some(({ seat, change }) => seat !== mover && change < 0)) return "hit";
  return built.some(({ change }) => change > 0) ? "build" : "card";
}

/** @type {BoardModule["describe"]} */
export function describe(_, after, { guide }) {
  const { seat, events } = /** @type {LastMove} */ (after.last);
  const [{ type, card }] = events;
  const { name, resource } = guide.cards[card];
  const effectText = [
    changesText(events, seat, "enemy\u00a0"),
    FOLLOW_UPS[events[events.length - 1].type],
  ]
    .filter(Boolean)
    .join("; ");
  const entry = h(
    "span",
    { class: `ar-entry ${resource}` },
    srOnly(`${after.players[seat]}:`),
    type === "discard" && "Discarded ",
    h("b", null, name),
    " ",
    h("small", null, effectText),
  );
  return addTooltip(entry, () => cardDetail(card, guide));
}
