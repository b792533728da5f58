// Arcomage's table. It holds no rule: legal moves, previews and events come from the server.

import { Aim, tapAgain, usingTouch } from "/static/js/aiming.js";
import { fill, h, icon, isClaimed, refill, sleep, spoken } from "/static/js/dom.js";
import { ICONS } from "/static/js/icons.js";
import { explain } from "/static/js/tooltip.js";
import { counted, filled, signed, verdictText } from "/static/js/words.js";
import { cardDetail, cardFace } from "./art.js";
import { Realm } from "./realm.js";

export { emblem } from "./art.js";
export { drawNote } from "./axes.js";
export const stylesheet = new URL("board.css", import.meta.url).pathname;

/** @type {BoardModule["keys"]} */
export const keys = [
  ["1–6", "choose a card, as do the arrows from there"],
  ["Enter", "plays it, and D discards it"],
];

/** In the hand, each card's Play is followed by its Discard. @type {Record<string, (at: number) => number>} */
const ARROWS = {
  ArrowLeft: (at) => at - 2,
  ArrowRight: (at) => at + 2,
  ArrowUp: (at) => at - (at % 2),
  ArrowDown: (at) => at - (at % 2) + 1,
};

/** @type {Record<string, string>} */
const FOLLOWS = { again: "moves again", must_discard: "must discard" };

/** What the card itself did, as against the production that follows it. @param {GameEvent[]} events */
const byCard = (events) => events.filter((event) => event.stat && event.type !== "produce");

/** @param {GameEvent[]} events @param {number} mover @param {string} other */
const changesText = (events, mover, other) =>
  byCard(events)
    .filter((event) => event.type !== "pay")
    .map(({ seat, stat, change }) => `${signed(change)}\u00a0${seat === mover ? "" : other}${stat}`)
    .join(", ");

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const { guide, near } = table;
  const { phrases } = guide;
  /** @type {State} */
  let state;
  /** Whose cards are on show. An analysis moves both sides from one end of the table. */
  const holder = () => state.seat ?? near;
  /** @type {Map<string, Preview>} */
  let previews = new Map();

  const realms = [0, 1].map((seat) => new Realm(guide, seat === near ? "near" : "far"));
  const [own, other] = [realms[near], realms[1 - near]];
  const aim = new Aim(drawPreview);
  const plates = h("div", { class: "ar-plates" });
  const goal = h("div", { class: "ar-goal" });
  const played = h("div", { class: "ar-played" });
  const hand = h("div", { class: "ar-hand", role: "group", "aria-label": "Your hand" });
  const forecast = h("p", { class: "ar-forecast", "aria-live": "polite" });
  const scene = h("div", { class: "ar-scene" }, goal, own.castle, played, other.castle);
  const element = h(
    "div",
    { class: "ar" },
    plates,
    own.stocks,
    scene,
    other.stocks,
    h("div", { class: "ar-victories" }, own.progress, other.progress),
    forecast,
    hand,
  );

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!element.isConnected) return removeEventListener("keydown", onKey);
    if (isClaimed(event)) return;
    const slot = hand.children[+event.key - 1];
    const focused = hand.querySelector(".ar-slot:focus-within");
    if (slot) slot.querySelector("button")?.focus();
    else if (/^(d|Delete)$/i.test(event.key))
      /** @type {HTMLElement | undefined} */ (focused?.lastChild)?.click();
  }
  addEventListener("keydown", onKey);
  hand.onkeydown = (event) => {
    if (isClaimed(event) || !(event.key in ARROWS)) return;
    event.preventDefault();
    const controls = [...hand.querySelectorAll("button")];
    const at = controls.findIndex((control) => control === event.target);
    controls.at(ARROWS[event.key](at) % controls.length)?.focus();
  };

  function drawPreview() {
    if (!state.legal.length) return;
    const move = aim.target?.split(" ")[0] ?? "";
    const preview = previews.get(move);
    realms.forEach((realm, seat) =>
      realm.mark(byCard(preview?.events ?? []).filter((event) => event.seat === seat)),
    );
    for (const control of hand.querySelectorAll("button"))
      control.classList.toggle("aimed", control.dataset.aim === aim.target);
    const card = guide.cards[move.split(":")[1]];
    if (!card) return void fill(forecast);
    if (!state.legal.includes(move)) {
      const stock = state.view.players[holder()][card.resource];
      const unplayable =
        state.view.phase === "discard" ? phrases.must_discard : phrases.unaffordable;
      const barred = move.startsWith("play") ? unplayable : phrases.undiscardable;
      return void fill(forecast, filled(barred, { ...card, stock }));
    }
    const did = move.startsWith("play")
      ? preview &&
        `${card.name}: ${changesText(preview.events, holder(), "their ") || "no number changes"}. `
      : `${filled(phrases.discard, card)} `;
    const verdict = verdictText(preview?.result ?? null, holder());
    fill(forecast, did, h("b", null, verdict), tapAgain("confirm"));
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
        "data-aim": target,
      };
      const element = h(
        "button",
        { ...properties, "data-move": isLegal && move, "aria-disabled": !isLegal },
        content,
      );
      return aim.attach(element, target, () => isLegal && table.play(move));
    };
    return h(
      "div",
      { class: "ar-slot" },
      // Its text is on it already. Only a finger, on a small screen, needs it larger.
      explain(
        control("play", [spoken("Play"), cardFace(id, guide)]),
        () => usingTouch() && cardDetail(id, guide),
      ),
      control("discard", [icon(ICONS.bin), "Discard", spoken(guide.cards[id].name)]),
    );
  }

  /** @param {State} after */
  function drawPlayed({ last, players, seat: viewer }) {
    if (!last) return fill(played);
    const [{ type, card }] = last.events;
    const who = last.seat === viewer ? "You" : players[last.seat];
    const follows = FOLLOWS[last.events[last.events.length - 1].type];
    return fill(
      played,
      h("span", { class: "ar-caption" }, `${who} ${type === "play" ? "played" : "discarded"}`),
      explain(
        h("div", { class: type === "play" ? "" : "ar-discarded" }, cardFace(card, guide)),
        () => cardDetail(card, guide),
      ),
      follows &&
        h(
          "span",
          { class: "ar-caption loud" },
          `and ${last.seat === viewer ? follows.replace("moves", "move") : follows}`,
        ),
    );
  }

  return {
    element,
    show(shown) {
      if (shown.turn !== state?.turn) previews = new Map();
      state = shown;
      if (!plates.firstChild) fill(plates, table.plate(near), table.plate(1 - near));
      realms.forEach((realm, seat) => realm.show(state.view.players[seat], state.info, seat));
      fill(
        goal,
        h("span", null, `Goal ${state.info.win_tower}`),
        h("span", null, `${counted(state.view.deck_size, "card")} in the deck`),
      );
      drawPlayed(state);
      refill(hand, state.view.players[holder()].hand?.map(slot));
      hand.classList.toggle("waiting", !state.legal.length);
      hand.classList.toggle(
        "discarding",
        state.legal.length > 0 && !state.legal.some((move) => move.startsWith("play")),
      );
      fill(forecast);
      const known = previews;
      if (!state.legal.length || known.size) return drawPreview();
      table.preview(state.legal).then((answers) => {
        for (const preview of answers) known.set(preview.move, preview);
        drawPreview();
      });
    },
    async animate(after, beat, signal) {
      const { seat: mover, events } = /** @type {LastMove} */ (after.last);
      const from = `${mover === near ? -60 : 60}% 30%`;
      drawPlayed(after).animate(
        { translate: [from, "0 0"], opacity: [0, 1] },
        { duration: beat, easing: "ease-out" },
      );
      await sleep(beat, signal);
      // What the card did stays up twice as long as the production after it.
      for (const [step, beats] of /** @type {const} */ ([
        [byCard(events), 2],
        [events.filter((event) => event.type === "produce"), 1],
      ])) {
        if (signal.aborted || !step.length) continue;
        for (const { seat, stat, value } of step) realms[seat].set(stat, value);
        realms.forEach((realm, seat) => realm.mark(step.filter((event) => event.seat === seat)));
        await sleep(beats * beat, signal);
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
  const did = [changesText(events, seat, "enemy\u00a0"), FOLLOWS[events[events.length - 1].type]]
    .filter(Boolean)
    .join("; ");
  const entry = h(
    "span",
    { class: `ar-entry ${resource}` },
    spoken(`${after.players[seat]}:`),
    type === "discard" && "Discarded ",
    h("b", null, name),
    " ",
    h("small", null, did),
  );
  return explain(entry, () => cardDetail(card, guide));
}
