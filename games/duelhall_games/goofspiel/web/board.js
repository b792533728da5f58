// Goofspiel's board. It holds no rules: legal bids and each round's winner come from the server.

import { fill, h, sleep, srOnly } from "/static/js/dom.js";
import { seatsFrom, sideOf } from "/static/js/sides.js";
import { bidCard, faceDownCard, noCard, prizeCard } from "./art.js";
import { Hand, moveOf, valueOf } from "./hand.js";

export { stylesheet } from "./cover.js";

/** @typedef {{prize: number, bids: (number | null)[], winner: number | null}} Round */

/** @type {BoardModule["keys"]} */
export const keys = [["Arrows", "choose a card, and Enter bids it"]];

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const { near } = table;
  /** @type {number[]} */
  const values = table.guide.values;
  /** @type {State} */
  let state;
  /** @type {ReturnType<typeof seatParts>[]} */
  let parts = [];

  const hand = new Hand(values, (value) => table.play(moveOf(value)));
  const heading = h("p", { class: "gs-heading" });
  const prize = h("div", { class: "gs-prize" });
  const toCome = h("div", { class: "gs-pips" });
  const bids = h("div", { class: "gs-bids" });
  const lastRound = h("p", { class: "gs-last" });
  const rivals = h("div", { class: "gs-rivals" });
  const own = h("div", { class: "gs-own near" });
  const element = h(
    "div",
    { class: "gs" },
    rivals,
    h(
      "div",
      { class: "gs-table" },
      heading,
      h("div", { class: "gs-offer" }, prize, bids),
      h("div", { class: "gs-to-come" }, h("small", null, "Prizes to come"), toCome),
      lastRound,
    ),
    own,
  );

  /** @param {number} seat */
  function seatParts(seat) {
    const points = h("b", { class: "gs-points" });
    const cards = h("div", { class: "gs-pips" });
    const bid = h("div", { class: `gs-bid ${sideOf(seat, near)}` });
    const panel = h("div", { class: `gs-seat ${sideOf(seat, near)}` }, table.plate(seat), points);
    panel.append(cards);
    return { panel, points, cards, bid };
  }

  /** Place the seats, whose number the first state tells. */
  function layOut() {
    parts = state.players.map((_, seat) => seatParts(seat));
    const seats = seatsFrom(near, parts.length);
    fill(
      rivals,
      seats.slice(1).map((seat) => parts[seat].panel),
    );
    fill(
      bids,
      seats.map((seat) => parts[seat].bid),
    );
    element.style.setProperty("--rivals", String(parts.length - 1));
    fill(own, parts[near].panel, state.seat !== null && [hand.element, hand.hint]);
  }

  /** Draw every value, and mark those that are held. @param {number[]} held */
  const pips = (held) => [
    srOnly(`${held.join(", ") || "none"}.`),
    values.map((value) =>
      h("i", { class: held.includes(value) ? "held" : null, "aria-hidden": true }, value),
    ),
  ];

  /** @param {number} seat @param {Child} card @param {string} words */
  function drawBid(seat, card, words) {
    const caption = h("small", null, h("span", { class: "side-mark" }), words);
    fill(parts[seat].bid, srOnly(`${state.players[seat]}:`), card, caption);
  }

  /** @param {number} seat */
  function drawSeat(seat) {
    const { panel, points, cards, bid } = parts[seat];
    const { view, movers, out } = state;
    const hasLeft = view.withdrawn.includes(seat) || !!out?.some((each) => each.seat === seat);
    panel.classList.toggle("left", hasLeft);
    bid.classList.remove("lost", "pending");
    fill(points, srOnly("Points:"), view.points[seat]);
    fill(cards, srOnly("Cards:"), pips(view.hands[seat])).hidden = seat === state.seat;
    if (hasLeft) drawBid(seat, noCard(), "left");
    else if (state.result) drawBid(seat, noCard(), "no bid");
    else if (movers.includes(seat)) drawBid(seat, noCard(), "to bid");
    else drawBid(seat, faceDownCard(), "has bid");
  }

  /** Turn a round's bids face up beside its prize. @param {Round} round */
  function reveal(round) {
    fill(prize, prizeCard(round.prize), h("small", null, "Prize", srOnly(round.prize)));
    round.bids.forEach((value, seat) => {
      if (value === null) return;
      drawBid(seat, [bidCard(value), srOnly(value)], seat === round.winner ? "wins" : "bid");
      parts[seat].bid.classList.toggle("lost", seat !== round.winner);
    });
  }

  return {
    element,
    show(shown) {
      state = shown;
      const { view, seen, players, result, seat } = state;
      if (!parts.length) layOut();
      const number = values.length - view.prizes.length;
      fill(heading, result ? "Game over" : `Round ${number} of ${values.length}`);
      fill(
        prize,
        view.prize ? prizeCard(view.prize) : noCard(),
        h("small", null, "Prize", srOnly(view.prize ?? "none")),
      );
      fill(toCome, pips(view.prizes));
      players.forEach((_, each) => drawSeat(each));
      /** @type {Round | undefined} */
      const last = seen?.rounds.at(-1);
      if (last && !view.prize) reveal(last);
      fill(
        lastRound,
        last
          ? [
              h("small", null, "Last round"),
              bidChips(last, players, near),
              h("span", null, outcomeText(last, players)),
            ]
          : h("small", null, "No bid is shown until all are made."),
      );
      hand.show(view.hands[seat ?? near], state.legal);
    },
    showPending(move) {
      if (!move || state.result) return;
      const value = valueOf(move);
      drawBid(near, [bidCard(value), srOnly(value)], "yours");
      parts[near].bid.classList.add("pending");
      /** @type {number[]} */
      const held = state.view.hands[near];
      hand.show(
        held.filter((each) => each !== value),
        [],
      );
    },
    suggest(move, seat) {
      const place = move ? values.indexOf(valueOf(move)) : -1;
      const cards = seat === state.seat ? hand.element : parts[seat]?.cards;
      element.querySelector(".suggested")?.classList.remove("suggested");
      cards?.querySelectorAll("button, i")[place]?.classList.add("suggested");
    },
    async animate(next, stepMs, signal) {
      const round = roundOf(next);
      if (!round) return;
      reveal(round);
      for (const { bid } of parts)
        bid.querySelector(":not(.pending) > .bid")?.animate({ scale: ["0 1", "1 1"] }, stepMs);
      await sleep(2 * stepMs, signal);
      if (signal.aborted) return;
      const card = /** @type {Element} */ (prize.firstElementChild);
      const from = card.getBoundingClientRect();
      const to = round.winner === null ? from : parts[round.winner].points.getBoundingClientRect();
      const way = `${to.x + to.width / 2 - from.x - from.width / 2}px ${to.y + to.height / 2 - from.y - from.height / 2}px`;
      card.animate(
        { translate: ["0 0", way], scale: ["1", "0.2"], opacity: [1, 0.8, 0] },
        { duration: stepMs, easing: "ease-in", fill: "forwards" },
      );
      await sleep(stepMs, signal);
    },
    prompt: ({ view }) => `Your move. Bid a card for the prize of ${view.prize}.`,
  };
}

/** Return the round that led to a state, if any. @param {State} state */
const roundOf = ({ last }) =>
  /** @type {(GameEvent & Round) | undefined} */ (
    last?.events.find(({ type }) => type === "round")
  );

/** @param {Round} round @param {string[]} players @param {number} near */
const bidChips = ({ bids, winner }, players, near) =>
  h(
    "span",
    { class: "gs-chips" },
    seatsFrom(near, players.length)
      .filter((seat) => bids[seat] !== null)
      .map((seat) =>
        h(
          "span",
          { class: `${sideOf(seat, near)} ${seat === winner ? "won" : ""}` },
          srOnly(`${players[seat]} bid `),
          bids[seat],
          srOnly(". "),
        ),
      ),
  );

/** @param {Round} round @param {string[]} players */
const outcomeText = ({ prize, winner }, players) =>
  winner === null ? `A tie discards ${prize}.` : `${players[winner]} takes ${prize}.`;

/** @type {NonNullable<BoardModule["nameMove"]>} */
export const nameMove = (move) => move.replace(":", " ");

/** @type {BoardModule["sound"]} */
export const sound = (after) => (roundOf(after) ? "reveal" : "move");

/** @type {BoardModule["describe"]} */
export function describe(_, after, { near }) {
  const round = roundOf(after);
  const departures = (after.last?.events ?? []).filter(({ type }) => type === "withdraw");
  return h(
    "span",
    { class: "gs-entry" },
    round && bidChips(round, after.players, near),
    h(
      "span",
      null,
      round && outcomeText(round, after.players),
      departures.map(({ seat }) => h("small", null, ` ${after.players[seat]} has left.`)),
    ),
  );
}
