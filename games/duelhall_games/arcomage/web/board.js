// Arcomage's board. It holds no rules: legal moves, previews and events come from the server.

import { PreviewTarget, tapAgainHint, isUsingTouch } from "/static/js/move-input.js";
import { fill, h, icon, shouldIgnoreKey, fillKeepingFocus, sleep, srOnly } from "/static/js/dom.js";
import { ICONS } from "/static/js/icons.js";
import { addTooltip } from "/static/js/tooltip.js";
import { pluralize, fillTemplate, formatSigned, verdictText } from "/static/js/format.js";
import { cardDetail, cardFace } from "./art.js";
import { PlayerPanel } from "./player-panel.js";

export { emblem } from "./art.js";
export { drawNote } from "./scorer-note.js";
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

  const panels = [0, 1].map((seat) => new PlayerPanel(guide, seat === near ? "near" : "far"));
  const [own, other] = [panels[near], panels[1 - near]];
  const previewed = new PreviewTarget(drawPreview);
  const playerLabels = h("div", { class: "ar-players" });
  const goal = h("div", { class: "ar-goal" });
  const played = h("div", { class: "ar-played" });
  const hand = h("div", { class: "ar-hand", role: "group", "aria-label": "Your hand" });
  const previewText = h("p", { class: "ar-preview", "aria-live": "polite" });
  const scene = h("div", { class: "ar-scene" }, goal, own.castle, played, other.castle);
  const element = h(
    "div",
    { class: "ar" },
    playerLabels,
    own.stocks,
    scene,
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
    if (!state.legal.length) return;
    const move = previewed.target?.split(" ")[0] ?? "";
    const preview = previews.get(move);
    panels.forEach((panel, seat) =>
      panel.showChanges(cardEvents(preview?.events ?? []).filter((event) => event.seat === seat)),
    );
    for (const control of hand.querySelectorAll("button"))
      control.classList.toggle("previewed", control.dataset.target === previewed.target);
    const card = guide.cards[move.split(":")[1]];
    if (!card) return void fill(previewText);
    if (!state.legal.includes(move)) {
      const stock = state.view.players[handSeat()][card.resource];
      const unplayable =
        state.view.phase === "discard" ? phrases.must_discard : phrases.unaffordable;
      const whyIllegal = move.startsWith("play") ? unplayable : phrases.undiscardable;
      return void fill(previewText, fillTemplate(whyIllegal, { ...card, stock }));
    }
    const effectText = move.startsWith("play")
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
      return previewed.attach(element, target, () => isLegal && table.play(move));
    };
    return h(
      "div",
      { class: "ar-slot" },
      // The card shows its own text, so only a touch screen, which is small, gets a tooltip.
      addTooltip(
        control("play", [srOnly("Play"), cardFace(id, guide)]),
        () => isUsingTouch() && cardDetail(id, guide),
      ),
      control("discard", [icon(ICONS.bin), "Discard", srOnly(guide.cards[id].name)]),
    );
  }

  /** @param {State} after */
  function drawPlayed({ last, players, seat: viewer }) {
    if (!last) return fill(played);
    const [{ type, card }] = last.events;
    const who = last.seat === viewer ? "You" : players[last.seat];
    const followUp = FOLLOW_UPS[last.events[last.events.length - 1].type];
    return fill(
      played,
      h("span", { class: "ar-caption" }, `${who} ${type === "play" ? "played" : "discarded"}`),
      addTooltip(
        h("div", { class: type === "play" ? "" : "ar-discarded" }, cardFace(card, guide)),
        () => cardDetail(card, guide),
      ),
      followUp &&
        h(
          "span",
          { class: "ar-caption emphasis" },
          `and ${last.seat === viewer ? followUp.replace("moves", "move") : followUp}`,
        ),
    );
  }

  return {
    element,
    show(shown) {
      if (shown.turn !== state?.turn) previews = new Map();
      state = shown;
      if (!playerLabels.firstChild) fill(playerLabels, table.plate(near), table.plate(1 - near));
      panels.forEach((panel, seat) => panel.show(state.view.players[seat], state.info, seat));
      fill(
        goal,
        h("span", null, `Goal ${state.info.win_tower}`),
        h("span", null, `${pluralize(state.view.deck_size, "card")} in the deck`),
      );
      drawPlayed(state);
      fillKeepingFocus(hand, state.view.players[handSeat()].hand?.map(slot));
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
      const from = `${mover === near ? -60 : 60}% 30%`;
      drawPlayed(after).animate(
        { translate: [from, "0 0"], opacity: [0, 1] },
        { duration: stepMs, easing: "ease-out" },
      );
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
