// The checkers board. It holds no rules: legal moves, previews and events come from the server.

import { PreviewTarget, tapAgainHint, isUsingTouch } from "/static/js/move-input.js";
import { fill, h, fillKeepingFocus, srOnly, svg } from "/static/js/dom.js";
import { arrow, emptyGrid } from "./art.js";
import { allowDragging } from "./dragging.js";
import { Pieces } from "./pieces.js";
import { MoveBuilder, squaresOf } from "./move-builder.js";
import {
  drawCountdownText,
  pieceCountText,
  previewText,
  moveText,
  squareText,
  capturedSquares,
} from "./text.js";

export { describe } from "./text.js";
export { stylesheet } from "./cover.js";

/** @type {BoardModule["keys"]} */
export const keys = [
  ["Arrows", "choose a square, and Enter presses it"],
  ["Tab", "from the board opens a list of the legal moves"],
];

/** @type {BoardModule["createBoard"]} */
export function createBoard(table) {
  const { guide, near } = table;
  /** @type {State} */
  let state;
  /** @type {string[]} */
  let marked = [];
  /** This turn's previews, or null until they are requested. @type {Preview[] | null} */
  let previews = null;
  /** The viewer's move, drawn as made while the server has not answered. @type {string | null} */
  let pending = null;

  const { grid, squares, places, turnTo } = emptyGrid(table);
  const builder = new MoveBuilder();
  const pieces = new Pieces(places);
  const previewed = new PreviewTarget(drawPreview);
  const [trail, suggestion] = ["ck-trail", "ck-suggestion"].map((name) =>
    svg("svg", { class: name, viewBox: "-.5 -.5 8 8", "aria-hidden": true }),
  );
  const players = [0, 1].map(() => h("div", { class: "ck-player" }));
  const counts = [0, 1].map(() => h("span", { class: "ck-count muted" }));
  const choices = h("div", { class: "ck-choices", role: "group", "aria-label": "Legal moves" });
  choices.tabIndex = -1;
  const hint = h("p", { class: "ck-hint muted", "aria-live": "polite" });
  grid.append(trail, pieces.element, suggestion);
  const rows = [players[1 - near], grid, players[near], hint, choices];
  const element = h("div", { class: "ck", "data-near": guide.colours[near] }, rows);

  for (const control of squares.values()) {
    const square = () => control.dataset.square ?? "";
    const point = () => {
      const moves = builder.movesThrough(square());
      previewed.set(moves.length === 1 ? moves[0] : null);
    };
    control.onclick = () => press(square());
    control.onpointerenter = control.onfocus = () => isUsingTouch() || point();
  }
  grid.onpointerleave = () => isUsingTouch() || previewed.set(null);
  grid.onkeydown = (event) => {
    if (event.key !== "Escape" || !builder.path.length) return;
    event.preventDefault(); // Only a second Escape leaves the board.
    press("");
  };
  allowDragging(grid, startDrag, (square) =>
    builder.movesThrough(square).length ? press(square) : draw(),
  );

  /**
   * Select the piece on `square` and return its element, if it may move.
   * @param {string} square
   */
  function startDrag(square) {
    if (square !== builder.path.at(-1)) {
      if (!builder.startsAt(square)) return;
      builder.path = [square];
      draw();
    }
    return pieces.at.get(builder.path[0]);
  }

  /** @param {string} square */
  function press(square) {
    if (!builder.legal.length) return;
    const move = builder.press(square);
    if (move) builder.path = squaresOf(move);
    previewed.set(null);
    draw();
    if (move) table.play(move);
  }

  function draw() {
    pieces.show(state.view.pieces, builder.path);
    if (pending) pieces.at.get(builder.path[0])?.classList.add("pending");
    const standing = Object.keys(state.view.pieces).map((square) =>
      square === builder.path[0] ? builder.path.at(-1) : square,
    );
    for (const [square, control] of squares) {
      const isChosen = !pending && square === builder.path.at(-1);
      const isTarget = builder.movesThrough(square).length > 0;
      const isMovable = builder.startsAt(square);
      const remark = isTarget ? ", move here" : isMovable ? ", can move" : "";
      control.ariaLabel = squareText(square, state.view.pieces[square], guide) + remark;
      control.ariaPressed = isChosen || isMovable ? String(isChosen) : null;
      control.ariaDisabled = String(!isChosen && !isTarget && !isMovable);
      control.classList.toggle("target", isTarget);
      control.classList.toggle("occupied", standing.includes(square));
      control.classList.toggle("marked", (pending ? builder.path : marked).includes(square));
    }
    drawPreview();
  }

  function drawPreview() {
    const move = builder.legal.find((each) => each === previewed.target);
    const led = pending ? [] : builder.path;
    const points = (move ? squaresOf(move) : led).map((square) => places[square]);
    const [x, y] = points.at(-1) ?? [];
    fill(
      trail,
      points.length > 1 && svg("path", { d: `M${points.join("L")}` }),
      move && svg("circle", { cx: x, cy: y, r: 0.2 }),
    );
    const preview = previews?.find((each) => each.move === (pending ?? move));
    const taken = capturedSquares(preview?.events ?? []);
    pieces.at.forEach((piece, square) =>
      piece.classList.toggle("will-be-captured", taken.includes(square)),
    );
    const isForking = builder.path.length > 1 && builder.candidates.length > 1;
    const defaultHint = isForking ? "Choose the next jump." : drawCountdownText(state);
    const effect = preview ? previewText(preview, state.to_move, guide) : "";
    const confirm = !!move && tapAgainHint("play");
    const text = h("span", null, effect || confirm ? [effect, confirm] : defaultHint);
    if (hint.textContent !== text.textContent) fill(hint, [...text.childNodes]);
  }

  function drawChoices() {
    const hadFocus = choices.contains(document.activeElement);
    const controls = state.legal.map((move) => {
      const properties = { type: "button", class: "button", "data-move": move, "data-key": move };
      const control = h("button", properties, moveText(move, guide));
      return previewed.attach(control, move, () => table.play(move));
    });
    fillKeepingFocus(choices, controls);
    // The list is empty while the other side moves, which would drop the focus to the page's top.
    if (hadFocus && !choices.contains(document.activeElement))
      choices.focus({ preventScroll: true });
  }

  async function askPreviews() {
    const asked = (previews = /** @type {Preview[]} */ ([]));
    asked.push(...(await table.preview(state.legal)));
    if (builder.legal.length) drawPreview();
  }

  return {
    element,
    show(shown) {
      if (shown.turn !== state?.turn)
        [builder.path, previewed.target, previews, pending] = [[], null, null, null];
      state = shown;
      builder.legal = state.legal;
      marked = state.last?.move ? squaresOf(state.last.move) : [];
      players.forEach((row, seat) => {
        if (!row.firstChild) {
          const plate = table.plate(seat);
          plate.insertBefore(counts[seat], plate.querySelector("clock-face"));
          fill(row, srOnly(guide.sides?.[seat]), plate);
        }
        fill(counts[seat], pieceCountText(state.info.men[seat], state.info.kings[seat]));
      });
      drawChoices();
      element.classList.toggle("must-capture", state.info.must_capture);
      draw();
      if (state.legal.length && !previews) askPreviews();
    },
    showPending(move) {
      if (!move && !pending) return;
      pending = move;
      builder.path = move ? squaresOf(move) : [];
      draw();
    },
    suggest(move) {
      fill(suggestion, move && arrow(squaresOf(move).map((square) => places[square])));
    },
    flip(isFlipped) {
      const bottom = isFlipped ? 1 - near : near;
      turnTo(bottom);
      grid.before(players[1 - bottom]);
      grid.after(players[bottom]);
    },
    animate({ last }, stepMs, signal) {
      const { move, events } = /** @type {PublicMove} */ (last);
      if (!builder.matchesPath(move)) builder.path = [];
      draw();
      fill(suggestion);
      return pieces.animate(events, builder.path, stepMs, signal);
    },
    prompt: ({ info }) =>
      `Your move. ${info.must_capture ? "You must capture." : "Choose a piece, then a square."}`,
  };
}

/** @type {BoardModule["nameMove"]} */
export const nameMove = (move, _, { guide }) => moveText(move, guide);

/** @type {NonNullable<BoardModule["sound"]>} */
export function sound({ last }) {
  const has = (/** @type {string} */ kind) => last?.events.some(({ type }) => type === kind);
  return has("crown") ? "promote" : has("capture") ? "capture" : "move";
}

/** @type {BoardModule["editor"]} */
export const editor = async (...given) => (await import("./editor.js")).createEditor(...given);
