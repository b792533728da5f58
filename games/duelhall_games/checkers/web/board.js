// The table of checkers. It holds no rule: legal moves, previews and events come from the server.

import { Aim, tapAgain, usingTouch } from "/static/js/aiming.js";
import { fill, h, refill, spoken, svg } from "/static/js/dom.js";
import { emptyGrid } from "./art.js";
import { allowDragging } from "./dragging.js";
import { Pieces } from "./pieces.js";
import { Route, squaresOf } from "./route.js";
import { countdownText, forceText, forecastText, moveText, squareText, takenBy } from "./words.js";

export { emblem } from "./art.js";
export { describe } from "./words.js";
export const stylesheet = new URL("board.css", import.meta.url).pathname;

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const { guide, near } = table;
  /** @type {State} */
  let state;
  /** @type {string[]} */
  let marked = [];
  /** This turn's, once they have been asked for. @type {Preview[] | null} */
  let previews = null;

  const { grid, squares, places } = emptyGrid(table);
  const route = new Route();
  const pieces = new Pieces(places);
  const aim = new Aim(drawAim);
  const trail = svg("svg", { class: "ck-trail", viewBox: "-.5 -.5 8 8", "aria-hidden": true });
  const players = [0, 1].map(() => h("div", { class: "ck-player" }));
  const counts = [0, 1].map(() => h("span", { class: "muted" }));
  const choices = h("div", { class: "ck-choices", role: "group", "aria-label": "Legal moves" });
  choices.tabIndex = -1;
  const hint = h("p", { class: "ck-hint muted", "aria-live": "polite" });
  grid.append(trail, pieces.element);
  const rows = [players[1 - near], grid, players[near], choices, hint];
  const element = h("div", { class: "ck", "data-near": guide.colours[near] }, rows);

  for (const [square, control] of squares) {
    const point = () =>
      aim.set(route.through(square).length === 1 ? route.through(square)[0] : null);
    control.onclick = () => press(square, false);
    control.onpointerenter = control.onfocus = () => usingTouch() || point();
  }
  grid.onpointerleave = () => usingTouch() || aim.set(null);
  grid.onkeydown = (event) => {
    if (event.key !== "Escape" || !route.walked.length) return;
    event.preventDefault(); // Only a second Escape leaves the board.
    press("", false);
  };
  allowDragging(grid, lift, (square) =>
    route.through(square).length ? press(square, true) : draw(),
  );

  /** @param {string} square */
  function lift(square) {
    if (square !== route.walked.at(-1)) {
      if (!route.startsAt(square)) return;
      route.walked = [square];
      draw();
    }
    return pieces.at.get(route.walked[0]);
  }

  /** @param {string} square @param {boolean} isCarried Whether the piece is there already. */
  function press(square, isCarried) {
    if (!route.legal.length) return;
    const move = route.press(square);
    if (move && isCarried) route.follow(move, square);
    aim.set(null);
    draw();
    if (move) table.play(move);
  }

  function draw() {
    pieces.show(state.view.pieces, route.walked);
    for (const [square, control] of squares) {
      const isChosen = square === route.walked.at(-1);
      const isTarget = route.through(square).length > 0;
      const isMovable = route.startsAt(square);
      const remark = isTarget ? ", move here" : isMovable ? ", can move" : "";
      control.ariaLabel = squareText(square, state.view.pieces[square], guide) + remark;
      control.ariaPressed = isChosen || isMovable ? String(isChosen) : null;
      control.ariaDisabled = String(!isChosen && !isTarget && !isMovable);
      control.classList.toggle("target", isTarget);
      control.classList.toggle("marked", marked.includes(square));
    }
    drawAim();
  }

  function drawAim() {
    const move = route.legal.find((each) => each === aim.target);
    const points = (move ? squaresOf(move) : route.walked).map((square) => places[square]);
    const [x, y] = points.at(-1) ?? [];
    fill(
      trail,
      points.length > 1 && svg("path", { d: `M${points.join("L")}` }),
      move && svg("circle", { cx: x, cy: y, r: 0.2 }),
    );
    const preview = previews?.find((each) => each.move === move);
    const taken = takenBy(preview?.events ?? []);
    pieces.at.forEach((piece, square) => piece.classList.toggle("doomed", taken.includes(square)));
    const isForking = route.walked.length > 1 && route.open.length > 1;
    const standing = isForking ? "Choose the next jump." : countdownText(state);
    const forecast = preview ? forecastText(preview, state.to_move, guide) : "";
    const confirm = !!move && tapAgain("play");
    const text = h("span", null, forecast || confirm ? [forecast, confirm] : standing);
    if (hint.textContent !== text.textContent) fill(hint, [...text.childNodes]);
  }

  function drawChoices() {
    const hadFocus = choices.contains(document.activeElement);
    const controls = state.legal.map((move) => {
      const properties = { type: "button", class: "button", "data-move": move, "data-key": move };
      const control = h("button", properties, moveText(move, guide));
      return aim.attach(control, move, () => table.play(move));
    });
    refill(choices, controls);
    // The list is empty while the other side moves, which would drop the focus to the page's top.
    if (hadFocus && !choices.contains(document.activeElement))
      choices.focus({ preventScroll: true });
  }

  async function askPreviews() {
    const asked = (previews = /** @type {Preview[]} */ ([]));
    asked.push(...(await table.preview(state.legal)));
    if (route.legal.length) drawAim();
  }

  return {
    element,
    show(shown) {
      if (shown.turn !== state?.turn) [route.walked, aim.target, previews] = [[], null, null];
      state = shown;
      route.legal = state.legal;
      marked = state.last ? squaresOf(state.last.move) : [];
      players.forEach((row, seat) => {
        if (!row.firstChild)
          fill(row, spoken(guide.sides?.[seat]), table.plate(seat), counts[seat]);
        fill(counts[seat], forceText(state.info.men[seat], state.info.kings[seat]));
      });
      drawChoices();
      element.classList.toggle("must-capture", state.info.must_capture);
      draw();
      if (state.legal.length && !previews) askPreviews();
    },
    animate({ last }, beat, signal) {
      const { move, events } = /** @type {LastMove} */ (last);
      if (!route.fits(move)) route.walked = [];
      draw();
      return pieces.animate(events, route.walked, beat, signal);
    },
    prompt: ({ info }) =>
      `Your move. ${info.must_capture ? "You must capture." : "Choose a piece, then a square."}`,
  };
}

/** @type {BoardModule["nameMove"]} */
export const nameMove = (move, _, { guide }) => moveText(move, guide);

/** @type {BoardModule["editor"]} */
export const editor = async (...given) => (await import("./editor.js")).createEditor(...given);
