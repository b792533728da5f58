// The board of rock-paper-scissors. It holds no rules: the server says who won each round.

import { fill, h, setAttribute, shouldIgnoreKey, sleep, srOnly } from "/static/js/dom.js";
import { capitalize } from "/static/js/format.js";
import { isRepeat } from "/static/js/move-input.js";
import { seatsFrom, sideOf } from "/static/js/sides.js";
import { throwArt } from "./art.js";

export { stylesheet } from "./cover.js";

/** @type {BoardModule["keys"]} */
export const keys = [["1–3", "throw rock, paper or scissors"]];

const ROUNDS_SHOWN = 10;

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const { near } = table;
  /** @type {string[]} */
  const throws = table.guide.throws;
  const seats = seatsFrom(near, 2);
  /** @type {State} */
  let state;

  const panels = [0, 1].map((seat) => ({
    player: h("div", { class: "rps-player" }),
    wins: h("b", { class: "rps-wins" }),
    disc: h("div", { class: "rps-disc" }),
    progress: h("p", { class: "rps-progress" }),
    history: h("div", { class: `rps-history ${sideOf(seat, near)}` }),
  }));
  const round = h("p", { class: "rps-round" });
  const verdict = h("p", { class: "rps-verdict" });
  const buttons = throws.map((name, index) =>
    h(
      "button",
      {
        type: "button",
        class: "rps-choice",
        onclick: (/** @type {MouseEvent} */ click) => isRepeat(click) || choose(name),
      },
      h("kbd", { "aria-hidden": true }, index + 1),
      throwArt(name),
      capitalize(name),
    ),
  );
  const choices = h(
    "div",
    { class: "rps-choices near", role: "group", "aria-label": "Your throw" },
    buttons,
  );
  const element = h(
    "div",
    { class: "rps" },
    h(
      "div",
      { class: "rps-table" },
      round,
      seats.map((seat) => {
        const { player, wins, disc, progress } = panels[seat];
        return h("div", { class: `rps-side ${sideOf(seat, near)}` }, player, progress, wins, disc);
      }),
      verdict,
    ),
    choices,
    h(
      "div",
      { class: "rps-recent" },
      h("small", null, "Latest throws, newest first"),
      seats.map((seat) => panels[seat].history),
    ),
  );

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!element.isConnected) return removeEventListener("keydown", onKey);
    if (!shouldIgnoreKey(event)) buttons[+event.key - 1]?.click();
  }
  addEventListener("keydown", onKey);

  /** @param {string} name */
  function choose(name) {
    if (state.legal.includes(name)) table.play(name);
  }

  /** Show both throws of a round, and who won it. @param {GameEvent | undefined} played */
  function drawRound(played) {
    panels.forEach(({ disc }, seat) => {
      const name = played?.throws[seat];
      fill(disc, name && [throwArt(name), srOnly(`Last throw: ${name}.`)]);
      disc.classList.toggle("won", played?.winner === seat);
      disc.classList.toggle("lost", played?.winner === 1 - seat);
    });
    fill(
      verdict,
      played
        ? [h("small", null, `Round ${played.round}: `), roundText(played)]
        : "Neither throw is shown until both are made.",
    );
  }

  /** @param {number} seat */
  function drawSeat(seat) {
    const { player, wins, progress, history } = panels[seat];
    if (!player.firstChild) fill(player, table.plate(seat));
    fill(wins, srOnly("Rounds won:"), state.view.wins[seat]);
    const hasThrown = !state.movers.includes(seat);
    fill(progress, !state.result && (hasThrown ? "Has chosen" : "Choosing…"));
    progress.classList.toggle("done", hasThrown);
    const latest = [...state.view.recent[seat]].reverse().slice(0, ROUNDS_SHOWN);
    const names = latest.map((letter) => throws.find((name) => name[0] === letter) ?? "");
    fill(
      history,
      srOnly(`${state.players[seat]}: ${names.join(", ") || "none"}.`),
      h("span", { class: "side-mark" }),
      Array.from({ length: ROUNDS_SHOWN }, (_, age) =>
        h("i", null, names[age] && throwArt(names[age])),
      ),
    );
  }

  return {
    element,
    show(shown) {
      state = shown;
      const { view, info, result, legal } = state;
      const played = `${view.turn} of ${info.rounds} played`;
      fill(round, result ? played : `Round ${view.turn + 1} of ${info.rounds}`);
      seats.forEach(drawSeat);
      drawRound(state.last?.events[0]);
      choices.hidden = state.seat === null;
      throws.forEach((name, index) => {
        setAttribute(buttons[index], "data-move", legal.includes(name) && name);
        buttons[index].ariaDisabled = String(!legal.includes(name));
      });
    },
    showPending(move) {
      buttons.forEach((button, index) => {
        const isChosen = throws[index] === move && !state.result;
        button.ariaPressed = String(isChosen);
        button.classList.toggle("pending", isChosen);
      });
    },
    suggest(move, seat) {
      const isOwn = seat === state.seat;
      buttons.forEach((button, index) =>
        button.classList.toggle("suggested", isOwn && throws[index] === move),
      );
      if (move && !isOwn)
        fill(panels[seat].progress, h("span", { class: "suggested" }, `Better: ${move}`));
    },
    async animate({ last }, stepMs, signal) {
      drawRound(last?.events[0]);
      for (const { disc } of panels)
        disc.animate({ scale: ["0.5", "1.08", "1"], opacity: [0, 1, 1] }, stepMs);
      await sleep(stepMs, signal);
    },
    prompt: () => "Your move. Choose rock, paper or scissors.",
  };
}

/** @param {GameEvent} round */
function roundText({ throws, winner }) {
  if (winner === null) return `Both threw ${throws[0]}.`;
  const verb = throws[winner] === "scissors" ? "beat" : "beats";
  return `${capitalize(throws[winner])} ${verb} ${throws[1 - winner]}.`;
}

/** @type {BoardModule["nameMove"]} */
export const nameMove = (move) => move;

/** @type {BoardModule["sound"]} */
export const sound = () => "reveal";

/** @type {BoardModule["describe"]} */
export function describe(_, { last, players, view }, { near }) {
  const [{ throws, winner }] = /** @type {LastMove} */ (last).events;
  const seats = seatsFrom(near, 2);
  return h(
    "span",
    { class: "rps-entry" },
    seats.map((seat) =>
      h(
        "span",
        { class: sideOf(seat, near) },
        throwArt(throws[seat]),
        srOnly(`${players[seat]}: `),
        h(seat === winner ? "b" : "span", null, throws[seat]),
        srOnly(seat === winner ? " wins. " : ". "),
      ),
    ),
    h("small", null, seats.map((seat) => view.wins[seat]).join(" : ")),
  );
}
