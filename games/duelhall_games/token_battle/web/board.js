// Token Battle's board. It holds no rules: legal moves, previews and events come from the server.

import { isUsingTouch, PreviewTarget, tapAgainHint } from "/static/js/move-input.js";
import { button, dialog } from "/static/js/controls.js";
import {
  fill,
  h,
  shouldIgnoreKey,
  fillKeepingFocus,
  setAttribute,
  srOnly,
} from "/static/js/dom.js";
import { seatsFrom, sideNumber, sideOf } from "/static/js/sides.js";
import { addTooltip } from "/static/js/tooltip.js";
import { pluralize, formatSigned, verdictText } from "/static/js/format.js";
import { cardArt, cardDetail, cardFace, thumbnail } from "./art.js";
import { showDecks } from "./deck-view.js";
import { Grid } from "./grid.js";

export { cardDetail, cardFace } from "./art.js";
export const lessons = () => import("./lessons.js");
export const stylesheet = new URL("board.css", import.meta.url).pathname;

/** @type {BoardModule["keys"]} */
export const keys = [
  ["1–4", "choose a card"],
  ["Arrows", "choose a cell, and Enter plays"],
];

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const { guide, near } = table;
  /** @type {State} */
  let state;
  /** Return the seat whose cards are shown. On the analysis page it changes with the turn. */
  const handSeat = () => state.seat ?? near;
  let stack = 1;
  /** @type {Map<string, Preview>} */
  let previews = new Map();
  /** The turn and the move that were last suggested. */
  let suggested = "";

  const grid = new Grid(table);
  const previewed = new PreviewTarget(drawPreview);
  /** @type {HTMLElement[]} */
  const scores = [];
  /** @type {HTMLElement[]} */
  const players = [];
  const rivals = h("div", { class: "tb-rivals" });
  const hand = h("div", {
    class: "tb-hand",
    role: "group",
    "aria-label": "The top card of each stack",
  });
  const previewText = h("p", { class: "tb-preview", "aria-live": "polite" });
  const turnsLeft = h("span");
  const footer = h(
    "div",
    { class: "tb-footer" },
    turnsLeft,
    button("Decks", () => showDecks(state, table)),
  );
  const lastCard = h("div", { class: "tb-last" });
  const side = h("div", { class: "tb-side" }, hand, previewText, lastCard, footer);
  const element = h("div", { class: "tb with-stars" }, rivals, grid.element, side);

  for (const [name, cell] of grid.cells) {
    previewed.attach(cell, name, () => cell.dataset.move && table.play(cell.dataset.move));
  }

  /** Place the seats, whose number the first state tells. The rivals are listed in turn order. */
  function layOut() {
    for (const seat of state.players.keys()) {
      scores.push(h("div", { class: `tb-score ${sideOf(seat, near)}` }));
      players.push(
        h("div", { class: `tb-player ${sideOf(seat, near)}` }, table.plate(seat), scores[seat]),
      );
    }
    const [own, ...others] = seatsFrom(near, players.length).map((seat) => players[seat]);
    fill(rivals, others);
    grid.element.after(own);
    element.dataset.seats = String(players.length);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!element.isConnected) return removeEventListener("keydown", onKey);
    if (shouldIgnoreKey(event) || !state.view.stacks[handSeat()]?.[+event.key - 1]) return;
    choose(+event.key);
    grid.focus();
  }
  addEventListener("keydown", onKey);

  /**
   * Select a stack, and fetch the previews of its moves.
   * @param {number} chosen
   */
  async function choose(chosen) {
    stack = chosen;
    const moves = state.legal.filter((move) => move.startsWith(`${stack}:`));
    for (const [name, cell] of grid.cells) {
      const move = moves.find((each) => each === `${stack}:${name}`);
      setAttribute(cell, "data-move", move);
      cell.ariaDisabled = String(!move);
    }
    for (const [index, card] of [...hand.children].entries()) {
      card.ariaPressed = String(index + 1 === stack && state.seat !== null);
    }
    const known = previews;
    drawPreview();
    if (!moves.length || known.has(moves[0])) return;
    for (const preview of await table.preview(moves)) known.set(preview.move, preview);
    drawPreview();
  }

  function drawPreview() {
    const isOwnMove = state.legal.length > 0;
    const preview = isOwnMove ? previews.get(`${stack}:${previewed.target}`) : undefined;
    if (isOwnMove) grid.preview(preview?.events ?? []);
    const card = topCard(state, handSeat(), stack);
    const text = card && guide.cards[card].text;
    if (preview) fill(previewText, describePreview(preview));
    // The same text again would be read out again.
    else if (previewText.textContent !== text)
      fill(previewText, h("span", { class: "tb-chosen" }, text));
  }

  /**
   * Select a stack. A tap on the selected one puts its text in the place of a preview.
   * @param {number} chosen
   */
  function onCardClick(chosen) {
    if (chosen === stack && isUsingTouch()) previewed.set(null);
    choose(chosen);
  }

  /** Show the card that led to a state. A click on it shows its text. @param {State} after */
  function drawLastCard({ last, players: names, seat }) {
    const id = last?.events[0].card;
    if (!last || !id) return void fill(lastCard);
    const { name } = guide.cards[id];
    const face = () => cardFace(id, guide, sideNumber(last.seat, near));
    const who = h("small", null, `${last.seat === seat ? "You" : names[last.seat]} played `);
    const opener = button(
      [cardArt(id, guide), h("span", null, who, name)],
      () => void dialog(name, h("div", { class: "tb-detail" }, face())),
      { class: "tb-played", "data-key": "last" },
    );
    fillKeepingFocus(
      lastCard,
      addTooltip(opener, () => cardDetail(id, guide)),
    );
  }

  /** @param {Preview} preview */
  function describePreview({ info, events, result }) {
    const changeOf = (/** @type {number} */ seat) => info.incomes[seat] - state.info.incomes[seat];
    /** @param {number} seat */
    const whose = (seat) =>
      seat === handSeat() ? "Your" : players.length > 2 ? `${state.players[seat]}'s` : "Their";
    // Of several rivals only those whose income changes are named, to keep the line short.
    const incomes = seatsFrom(handSeat(), players.length)
      .filter((seat) => seat === handSeat() || players.length === 2 || changeOf(seat))
      .map((seat) =>
        h(
          "b",
          { class: sideOf(seat, near) },
          `${whose(seat)} income ${changeOf(seat) ? formatSigned(changeOf(seat)) : "stays"}. `,
        ),
      );
    const extra = events.find((event) => event.type === "extra_turn");
    const others = players.length > 2 ? "Each opponent gets" : "They get";
    const verdict = verdictText(result, handSeat());
    return [
      incomes,
      extra && `${extra.seat === handSeat() ? "You get" : others} an extra turn. `,
      verdict,
      tapAgainHint("play"),
    ];
  }

  /** @param {number} seat @param {number} score @param {number} income */
  function drawScore(seat, score, income) {
    const extra = state.view.extra_turns[seat];
    fill(
      scores[seat],
      extra > 0 && h("span", { class: "tag good" }, `+${pluralize(extra, "turn")}`),
      hasLeft(state, seat)
        ? h("span", { class: "tag" }, "left")
        : h("span", { class: "tb-income" }, formatSigned(income), h("small", null, " a move")),
      h("b", null, srOnly("Score"), score),
    ).style.setProperty("--share", String(Math.min(1, score / state.info.score_limit)));
  }

  return {
    element,
    show(shown) {
      if (shown.turn !== state?.turn) previews = new Map();
      state = shown;
      grid.show(state, state.last?.events[0].cell);
      if (!players.length) layOut();
      players.forEach((player, seat) => {
        player.classList.toggle("left", hasLeft(state, seat));
        drawScore(seat, state.view.scores[seat], state.info.incomes[seat]);
      });
      /** @type {Deck} */
      const stacks = state.view.stacks[handSeat()] ?? [];
      fillKeepingFocus(
        hand,
        stacks.map(([top], index) => {
          const face = [
            h("kbd", null, srOnly("Stack"), index + 1),
            cardFace(top, guide, sideNumber(handSeat(), near)),
          ];
          const card = button(face, () => onCardClick(index + 1), {
            class: "tb-top",
            "data-key": index,
            "data-stack": index + 1,
          });
          return addTooltip(card, () => cardDetail(top, guide));
        }),
      );
      element.classList.toggle("no-hand", !stacks.length);
      const limits = [
        `${pluralize(state.info.turns_left, "move")} left`,
        h("small", null, `or until ${state.info.score_limit} points`),
      ];
      fill(turnsLeft, state.result ? "Game over" : limits);
      drawLastCard(state);
      choose(stack);
    },
    animate(after, stepMs, signal) {
      drawLastCard(after);
      return grid.animate(after.last?.events ?? [], stepMs, signal, ({ seat, score, income }) => {
        drawScore(seat, score, income);
        scores[seat].animate({ scale: ["1", "1.08", "1"] }, stepMs);
      });
    },
    showPending(move) {
      const [from, cell] = move?.split(":") ?? [];
      const card = topCard(state, handSeat(), +from);
      if (!card) return grid.showPending(null);
      const { value, kind } = guide.cards[card];
      grid.showPending({ cell, token: { owner: handSeat(), value, kind } });
    },
    suggest(move, seat) {
      const [from, cell] = move?.split(":") ?? [];
      const isInHand = !!move && seat === handSeat();
      grid.suggest(move ? { cell, card: topCard(state, seat, +from) } : null);
      for (const [index, card] of [...hand.children].entries())
        card.classList.toggle("suggested", isInHand && index + 1 === +from);
      // The card is selected once, so that a click on the marked cell makes the suggested move.
      const isNew = suggested !== `${state.turn} ${move}`;
      suggested = `${state.turn} ${move}`;
      if (isInHand && isNew) choose(+from);
    },
    prompt: ({ last, to_move }) =>
      `${last?.events.some(({ type, seat }) => type === "again" && seat === to_move) ? "An extra turn!" : "Your move."} Choose a card, then an empty cell.`,
  };
}

/** @param {State} state @param {number} seat */
const hasLeft = ({ view }, seat) => !!view.withdrawn?.includes(seat);

/**
 * Return the id of a stack's top card, unless it is hidden from the viewer.
 * @param {State} state @param {number} seat @param {number} stack Counted from 1.
 * @returns {string | undefined}
 */
const topCard = ({ view }, seat, stack) => view.stacks[seat]?.[stack - 1]?.[0];

/** @type {NonNullable<BoardModule["nameMove"]>} */
export function nameMove(move, state, { guide }) {
  const [stack, cell] = move.split(":");
  const card = topCard(state, state.to_move, +stack);
  return `${card ? guide.cards[card].name : `the top card of stack ${stack}`} on ${cell}`;
}

/** @type {NonNullable<BoardModule["sound"]>} */
export function sound({ last }) {
  const events = last?.events ?? [];
  /** @param {GameEvent} event */
  const takesToken = ({ type, token, to }) =>
    type === "capture" || (type === "damage" && !token) || (type === "shift" && !to);
  if (events.some(takesToken)) return "capture";
  return events.some(({ type }) => type === "damage") ? "hit" : "move";
}

/** @type {BoardModule["describe"]} */
export function describe(before, after, { guide, near }) {
  const { seat, events } = /** @type {LastMove} */ (after.last);
  const departures = events
    .filter(({ type }) => type === "withdraw")
    .map((event) => h("small", null, ` ${after.players[event.seat]} has left.`));
  const [{ card, cell }] = events;
  if (!card) return h("span", { class: "tb-entry" }, h("span", null, departures));
  const scores = seatsFrom(near, after.players.length)
    .map((each) => after.view.scores[each])
    .join(" : ");
  const extra = events.some((event) => event.type === "extra_turn");
  const entry = h(
    "span",
    { class: "tb-entry" },
    h(
      "span",
      null,
      srOnly(`${after.players[seat]}:`),
      h("b", null, guide.cards[card].name),
      ` on ${cell} `,
      h("small", null, scores, extra && " · an extra turn"),
      departures,
    ),
    thumbnail(before.view.board, near, cell),
  );
  return addTooltip(entry, () => cardDetail(card, guide));
}
