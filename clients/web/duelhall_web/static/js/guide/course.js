// Works out which lesson of a guided game is due at a turn, and records those that have been read.

import { movesOf } from "../match/steps.js";
import { lastInputKind } from "../move-input.js";
import { writeProgress } from "./progress.js";

export class Course {
  #view;
  #lessons;
  #progress;

  /**
   * @param {MatchView} view
   * @param {Lessons} lessons
   * @param {import("./progress.js").Progress} progress
   */
  constructor(view, lessons, progress) {
    this.#view = view;
    this.#lessons = lessons;
    this.#progress = progress;
  }

  /** The furthest turn that the coach has come to. */
  get turn() {
    return this.#progress.turn;
  }

  get isOn() {
    return this.#progress.isOn;
  }

  /** @param {number} turn @returns {Moment} */
  momentAt(turn) {
    const { guide, near: seat } = this.#view.table;
    const states = this.#view.states.slice(0, turn + 1);
    const state = states[turn];
    return {
      guide,
      seat,
      state,
      states,
      events: state.last?.events ?? [],
      isOwnStep: this.#hasMovedInto(state),
      isOwnTurn: state.movers.includes(seat),
      movesMade: states.filter((each) => this.#hasMovedInto(each)).length,
      input: lastInputKind(),
    };
  }

  /**
   * Return the first unread lesson of a turn. There is none if the match is over, if the learner has
   * already moved in that turn, or if the coach has left it behind.
   * @param {number} turn
   */
  lessonAt(turn) {
    const { states } = this.#view;
    if (!this.isOn || turn < this.turn || states[states.length - 1].result) return undefined;
    if (states[turn + 1] && this.#hasMovedInto(states[turn + 1])) return undefined;
    const due = [...this.#lessons.lessonsAt(this.momentAt(turn))];
    return due.find(({ id }) => !this.#progress.taught.includes(id));
  }

  /** @param {number} turn */
  reach(turn) {
    if (turn > this.turn) this.#save({ turn });
  }

  /** @param {Lesson} lesson */
  markTaught({ id }) {
    this.#save({ taught: [...this.#progress.taught, id] });
  }

  stop() {
    this.#save({ isOn: false });
  }

  /** @param {State} state */
  #hasMovedInto(state) {
    return !!state.last && movesOf(state).some(({ seat }) => seat === state.seat);
  }

  /** @param {Partial<import("./progress.js").Progress>} change */
  #save(change) {
    writeProgress(this.#view.table.guide.game, Object.assign(this.#progress, change));
  }
}
