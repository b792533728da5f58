// The checkers position editor: choose a kind of piece, then press the squares that get it.

import { button, radioGroup } from "/static/js/controls.js";
import { fill, h } from "/static/js/dom.js";
import { emptyGrid, pieceArt } from "./art.js";
import { squareText } from "./text.js";

const LETTERS = ["B", "W"];

/** @param {string} fen As the server writes one: no ranges and no spaces. */
function readFen(fen) {
  const [mover, ...lists] = fen.split(":");
  /** @type {Map<string, import("./art.js").Piece>} */
  const pieces = new Map();
  for (const list of lists)
    for (const [, king, square] of list.matchAll(/(K?)(\d+)/g))
      pieces.set(square, { seat: LETTERS.indexOf(list[0]), king: !!king });
  return { mover, pieces };
}

/** @param {ReturnType<typeof readFen>} setup */
function writeFen({ mover, pieces }) {
  const listed = (/** @type {number} */ side) =>
    [...pieces]
      .filter(([, { seat }]) => seat === side)
      .sort(([one], [other]) => +one - +other)
      .map(([square, { king }]) => (king ? "K" : "") + square);
  return `${mover}:W${listed(1)}:B${listed(0)}`;
}

/**
 * @param {{fen: string}} position @param {Table} table @param {(position: any) => void} onChange
 */
export function createEditor(position, table, onChange) {
  const { grid, squares } = emptyGrid(table);
  const setup = readFen(position.fen);
  const brush = { seat: 0, king: false };
  const sides = table.guide.sides ?? [];

  function draw() {
    for (const [square, control] of squares) {
      const piece = setup.pieces.get(square);
      fill(control, piece && pieceArt(piece)).ariaLabel = squareText(square, piece, table.guide);
    }
  }
  const changed = () => (draw(), onChange({ fen: writeFen(setup) }));

  for (const [square, control] of squares)
    control.onclick = () => {
      const piece = setup.pieces.get(square);
      if (piece?.seat === brush.seat && piece.king === brush.king) setup.pieces.delete(square);
      else setup.pieces.set(square, { ...brush });
      changed();
    };
  draw();
  return h(
    "div",
    { class: "stack ck-editor" },
    radioGroup(
      "Press a square to put this there, and again to take it off",
      sides
        .flatMap((side) => [`${side} man`, `${side} king`])
        .map((kind, at) => [String(at), kind]),
      "0",
      (kind) => Object.assign(brush, { seat: +kind >> 1, king: +kind % 2 === 1 }),
    ),
    grid,
    h(
      "div",
      null,
      radioGroup(
        "To move",
        sides.map((side, seat) => [LETTERS[seat], side]),
        setup.mover,
        (mover) => ((setup.mover = mover), changed()),
      ),
      button("Clear the board", () => (setup.pieces.clear(), changed())),
    ),
  );
}
