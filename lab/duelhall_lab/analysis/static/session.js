// Holds the page's lines of play, and which turn is shown. A different move at an earlier turn
// starts a new line and keeps the old one.

import { Emitter } from "/static/js/emitter.js";
import { markUnsaved, readStored, writeStored } from "./storage.js";
import { callApi, config } from "./api.js";

export class AnalysisSession {
  /** @type {Line[]} */
  lines = readStored("lines") ?? linesOf(config.games, 0);
  line = this.lines[readStored("line") ?? 0];
  /** @type {number} */
  turn = readStored("turn") ?? this.line.record.moves.length;
  /** Emits after each change, with whether it was one move forward. @type {Emitter<boolean>} */
  changes = new Emitter();

  get states() {
    return this.line.states ?? [];
  }

  get state() {
    return this.states[this.turn];
  }

  /** The game up to this turn. */
  get record() {
    return { ...this.line.record, moves: this.line.record.moves.slice(0, this.turn) };
  }

  /** @param {number} turn */
  goTo(turn) {
    const clamped = Math.max(0, Math.min(turn, this.states.length - 1));
    if (clamped !== this.turn) this.#setPosition(this.line, clamped, clamped === this.turn + 1);
  }

  /** @param {Line} line @param {number} turn */
  async choose(line, turn = line.record.moves.length) {
    this.#setPosition(await loadStates(line), turn, false);
  }

  /**
   * Add games as new lines, and show the first.
   * @param {Welcome["games"]} games
   */
  async add(games) {
    const lines = linesOf(games, this.lines.length);
    await loadStates(lines[0]);
    this.lines.push(...lines);
    await this.choose(lines[0]);
  }

  /**
   * Make a move. It follows a line that already has this move here, or else extends this line or
   * branches from it.
   * @param {string} move
   */
  async play(move) {
    const { line, turn, states } = this;
    const record = this.record;
    record.moves.push(move);
    const known = [line, ...this.lines].find(
      (each) =>
        each.root === line.root && record.moves.every((made, at) => each.record.moves[at] === made),
    );
    const [after] = known ? [] : await callApi("states", { record, first: turn + 1 });
    if (known) await loadStates(known);
    if (line !== this.line || turn !== this.turn) return;
    if (known) return this.#setPosition(known, turn + 1, true);
    const longer = { record, states: [...states.slice(0, turn + 1), after] };
    const isAtEnd = turn === states.length - 1;
    markUnsaved(`line.${isAtEnd ? this.lines.indexOf(line) : this.lines.length}`);
    if (isAtEnd) return this.#setPosition(Object.assign(line, longer), turn + 1, true);
    const branches = this.lines.filter(({ root }) => root === line.root).length;
    const name = `${this.lines[line.root].name}, branch ${branches} at move ${turn + 1}`;
    const branch = { name, root: line.root, ...longer };
    this.lines.push(branch);
    this.#setPosition(branch, turn + 1, true);
  }

  /** @param {Line} line @param {number} turn @param {boolean} isStep */
  #setPosition(line, turn, isStep) {
    this.line = line;
    this.turn = turn;
    writeStored(
      "lines",
      this.lines.map(({ name, root, record }) => ({ name, root, record })),
    );
    writeStored("line", this.lines.indexOf(line));
    writeStored("turn", turn);
    this.changes.emit(isStep);
  }
}

/**
 * @param {Welcome["games"]} games
 * @param {number} first The index of the first new line.
 * @returns {Line[]}
 */
function linesOf(games, first) {
  return Object.entries(games).map(([name, record], at) => ({ name, root: first + at, record }));
}

/** @param {Line} line */
async function loadStates(line) {
  line.states ??= await callApi("states", { record: line.record, first: 0 });
  return line;
}
