// Decides which turn the board shows. It follows the match one animation at a time, unless the user
// goes back.

import { sleep } from "../dom.js";
import { Emitter } from "../emitter.js";
import { animationStepMs, settings } from "../settings.js";
import { movesOf } from "./steps.js";

// A player further behind than this skips ahead, as their clock is running.
const MAX_TURNS_BEHIND = 6;
// A replay stays watchable even when the user has switched pauses off.
const MIN_REPLAY_PAUSE_MS = 250;

export class Playback {
  /** The turn on the board. */
  shown;
  /** The furthest turn shown so far. The move list stops here, so as not to reveal what is next. */
  reached;
  /** Emits the state that a step leads to, as the board begins to show it. @type {Emitter<State>} */
  steps = new Emitter();
  #following;
  #replaying = false;
  /** @type {(turn: number) => boolean} */
  #isHeld = () => false;
  #feed;
  #board;
  #onShow;
  #acceptsMoves;
  /** @type {AbortController | null} */
  #animation = null;

  /**
   * @param {import("./feed.js").MatchFeed} feed
   * @param {Board} board
   * @param {number} start
   * @param {() => void} onShow
   * @param {() => boolean} acceptsMoves Whether the board may offer moves.
   */
  constructor(feed, board, start, onShow, acceptsMoves) {
    this.#acceptsMoves = acceptsMoves;
    this.#feed = feed;
    this.#board = board;
    this.#onShow = onShow;
    this.reached = feed.latest.turn;
    this.shown = Math.min(start, this.reached);
    this.#following = this.shown === this.reached;
  }

  /** Whether the board is at rest on the latest state. */
  get isCurrent() {
    return !this.#animation && this.shown === this.#feed.latest.turn;
  }

  /** Whether the reader has gone back to an earlier turn. */
  get isBrowsing() {
    return !this.#following;
  }

  /** Whether the guide keeps the board on the turn that is shown. */
  get isHeld() {
    return this.#isHeld(this.shown);
  }

  /** Whether it shows every move in turn, as it does for a spectator or when asked to. */
  get isPlaying() {
    const { seat, result, turn } = this.#feed.latest;
    const isOver = !!result && this.shown === turn;
    return this.#following && !isOver && (this.#replaying || seat === null);
  }

  /** Catches up with the feed. */
  async update() {
    if (this.#animation) return;
    const { latest, states } = this.#feed;
    if (!this.#following) this.reached = latest.turn;
    if (this.shown === latest.turn) this.#replaying = false;
    if (!this.#following || this.shown === latest.turn || this.isHeld) return this.#show();
    if (this.isPlaying)
      return this.#advance(
        Math.max(settings.move_pause_ms, this.#replaying ? MIN_REPLAY_PAUSE_MS : 0),
      );
    if (document.hidden || latest.turn - this.shown > MAX_TURNS_BEHIND) {
      this.steps.emit(latest);
      return this.goTo(latest.turn);
    }
    const isOwn = movesOf(states[this.shown + 1]).some(({ seat }) => seat === latest.seat);
    await this.#advance(isOwn ? 0 : settings.move_pause_ms);
  }

  /**
   * Go back to turn `from`, and follow the match only past turns for which `isHeld` is false.
   * @param {number} from @param {(turn: number) => boolean} isHeld
   */
  hold(from, isHeld) {
    this.stop();
    this.#isHeld = isHeld;
    this.#following = true;
    this.shown = this.reached = Math.min(from, this.#feed.latest.turn);
  }

  /** Plays on from here or, at the end of a finished match, from its start. */
  play() {
    this.stop();
    const { result, turn } = this.#feed.latest;
    if (result && this.shown === turn) this.shown = 0;
    this.#following = this.#replaying = true;
    this.update();
  }

  /** Stop on the turn that is shown. */
  pause() {
    this.stop();
    this.#following = this.#replaying = false;
    this.update();
  }

  /** @param {number} turn */
  goTo(turn) {
    this.stop();
    const last = this.#feed.latest.turn;
    this.shown = Math.max(0, Math.min(turn, last));
    this.reached = last;
    this.#following = this.shown === last;
    this.#replaying = false;
    this.#show();
  }

  /** Animate the next move. If one is being animated, skip to the one after it. */
  async step() {
    if (this.#animation) return this.goTo(this.shown + 2);
    if (this.shown < this.#feed.latest.turn) await this.#advance(0);
  }

  stop() {
    this.#animation?.abort();
    this.#animation = null;
  }

  /**
   * Wait for `pauseMs`, animate one move, and go on following the match.
   * @param {number} pauseMs
   */
  async #advance(pauseMs) {
    const { signal } = (this.#animation = new AbortController());
    this.#show();
    await sleep(pauseMs, signal);
    if (signal.aborted) return;
    const next = this.#feed.states[this.shown + 1];
    this.steps.emit(next);
    if (animationStepMs()) await this.#board.animate(next, animationStepMs(), signal);
    if (signal.aborted) return;
    this.#animation = null;
    this.shown += 1;
    this.reached = Math.max(this.reached, this.shown);
    this.#following ||= this.shown === this.#feed.latest.turn;
    await this.update();
  }

  #show() {
    const state = this.#feed.states[this.shown];
    this.#board.show(this.isCurrent && this.#acceptsMoves() ? state : { ...state, legal: [] });
    this.#onShow();
  }
}
