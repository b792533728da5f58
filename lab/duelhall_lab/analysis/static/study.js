// The games and branches on this page, and the turn that is being looked at. None is ever dropped.

import { Channel } from "/static/js/channel.js";
import { markUnsaved, recall, remember } from "./memory.js";
import { ask, welcome } from "./server.js";

export class Study {
  /** @type {Line[]} */
  lines = recall("lines") ?? linesOf(welcome.games, 0);
  line = this.lines[recall("line") ?? 0];
  /** @type {number} */
  turn = recall("turn") ?? this.line.record.moves.length;
  /** Says whether the change was one move on. @type {Channel<boolean>} */
  changes = new Channel();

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
    const within = Math.max(0, Math.min(turn, this.states.length - 1));
    if (within !== this.turn) this.#arrive(this.line, within, within === this.turn + 1);
  }

  /** @param {Line} line @param {number} turn */
  async choose(line, turn = line.record.moves.length) {
    this.#arrive(await withStates(line), turn, false);
  }

  /** Shows the first of them. @param {Welcome["games"]} games */
  async add(games) {
    const lines = linesOf(games, this.lines.length);
    await withStates(lines[0]);
    this.lines.push(...lines);
    await this.choose(lines[0]);
  }

  /** Follows a line that already has this move here. Any other move extends this one, or branches. @param {string} move */
  async play(move) {
    const { line, turn, states } = this;
    const record = this.record;
    record.moves.push(move);
    const known = [line, ...this.lines].find(
      (each) =>
        each.root === line.root && record.moves.every((made, at) => each.record.moves[at] === made),
    );
    const [after] = known ? [] : await ask("states", { record, first: turn + 1 });
    if (known) await withStates(known);
    if (line !== this.line || turn !== this.turn) return;
    if (known) return this.#arrive(known, turn + 1, true);
    const longer = { record, states: [...states.slice(0, turn + 1), after] };
    const isAtEnd = turn === states.length - 1;
    markUnsaved(`line.${isAtEnd ? this.lines.indexOf(line) : this.lines.length}`);
    if (isAtEnd) return this.#arrive(Object.assign(line, longer), turn + 1, true);
    const branches = this.lines.filter(({ root }) => root === line.root).length;
    const name = `${this.lines[line.root].name}, branch ${branches} at move ${turn + 1}`;
    const branch = { name, root: line.root, ...longer };
    this.lines.push(branch);
    this.#arrive(branch, turn + 1, true);
  }

  /** @param {Line} line @param {number} turn @param {boolean} isStep */
  #arrive(line, turn, isStep) {
    this.line = line;
    this.turn = turn;
    remember(
      "lines",
      this.lines.map(({ name, root, record }) => ({ name, root, record })),
    );
    remember("line", this.lines.indexOf(line));
    remember("turn", turn);
    this.changes.emit(isStep);
  }
}

/** @param {Welcome["games"]} games @param {number} first Its place among the lines. @returns {Line[]} */
function linesOf(games, first) {
  return Object.entries(games).map(([name, record], at) => ({ name, root: first + at, record }));
}

/** @param {Line} line */
async function withStates(line) {
  line.states ??= await ask("states", { record: line.record, first: 0 });
  return line;
}
