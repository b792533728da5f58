// The coach of a guided first game. It says one thing at a time above the board, points at the part
// that it means, and keeps the board on a step until that step's lessons have been read.

import { button } from "../controls.js";
import { fill, h, loadStylesheet, shouldIgnoreKey, srOnly } from "../dom.js";
import { listText } from "../format.js";
import { listGames } from "../games.js";
import { challenge } from "../lobby/start-match.js";
import { importOrReload } from "../retry.js";
import { Course } from "./course.js";
import { readProgress } from "./progress.js";
import { practiceTerms } from "./start.js";
import { Suggestions } from "./suggestions.js";

// The learner's first moves are suggested without being asked for.
const SUGGESTED_MOVES = 2;

const stylesheet = loadStylesheet("/static/css/guide.css");

/** @typedef {Remark & {action?: {label: string, run: () => unknown}}} Speech */

/**
 * Return the coach's panel for a match that `isGuided`.
 * @param {MatchView} view
 */
export async function guidePanel(view) {
  const { game } = view.table.guide;
  const loading = /** @type {Promise<Lessons>} */ (view.boardModule.lessons?.());
  const [lessons, games] = await Promise.all([importOrReload(loading), listGames(), stylesheet]);
  const progress = /** @type {import("./progress.js").Progress} */ (readProgress(game));
  const offered = games.find(({ id }) => id === game);
  return new Coach(view, lessons, new Course(view, lessons, progress), offered).element;
}

class Coach {
  #text = h("p", { role: "status" });
  /** One button serves every action, so that it keeps the focus. */
  #action = button("", () => this.#speech?.action?.run(), {
    class: "button coach-action",
    "aria-keyshortcuts": "N",
  });
  #skip = button(["Skip", srOnly("the coach")], () => this.#leave(), {
    class: "button coach-skip",
  });
  element = h(
    "section",
    { class: "coach", "aria-label": "Coach" },
    this.#text,
    h("div", { class: "coach-buttons" }, this.#action, this.#skip),
  );
  /** @type {Speech | null} */
  #speech = null;
  /** The lesson on show. @type {Lesson | undefined} */
  #lesson;
  /** The suggestion that is marked on the board. @type {object | null} */
  #marked = null;
  #view;
  #lessons;
  #course;
  #game;
  #suggestions;

  /**
   * @param {MatchView} view
   * @param {Lessons} lessons
   * @param {Course} course
   * @param {GameOnOffer | undefined} game
   */
  constructor(view, lessons, course, game) {
    this.#view = view;
    this.#lessons = lessons;
    this.#course = course;
    this.#game = game;
    this.#suggestions = new Suggestions(view, () => view.redraw());
    const latest = view.states[view.states.length - 1];
    if (!latest.result)
      view.hold(Math.min(course.turn, latest.turn), (turn) => !!course.lessonAt(turn));
    view.onShow(() => this.#update());
    addEventListener("keydown", (event) => this.#onKey(event), { signal: view.signal });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key.toLowerCase() !== "n" || event.repeat || shouldIgnoreKey(event)) return;
    if (this.element.offsetParent) this.#action.click();
  }

  #update() {
    if (this.element.hidden) return;
    const { shown, states } = this.#view;
    // The page says where a learner is who looks back.
    if (shown < this.#course.turn) return this.#pointAt();
    // A learner who moves without pressing Next has read the lesson all the same.
    const hasMovedOn = shown > this.#course.turn || !this.#course.lessonAt(shown);
    if (this.#lesson && hasMovedOn) this.#course.markTaught(this.#lesson);
    this.#course.reach(shown);
    this.#lesson = this.#course.lessonAt(shown);
    this.#say(this.#speechAt(this.#course.momentAt(shown)));
    if (!states[shown].result || !this.#course.isOn) return;
    // A later visit to the match is for its replay or its review, and needs no coach.
    this.#course.stop();
    fill(this.#skip, "Close", srOnly("the coach"));
  }

  /** @param {Moment} moment @returns {Speech} */
  #speechAt(moment) {
    const { result, movers, players } = moment.state;
    if (result) return this.#farewell(result, moment);
    const lesson = this.#lesson;
    if (lesson) return { ...lesson, action: { label: "Next", run: () => this.#next(lesson) } };
    if (!moment.isOwnTurn) {
      const names = listText(movers.map((seat) => players[seat]));
      return { text: `${names} ${movers.length > 1 ? "are" : "is"} to move.` };
    }
    return this.#view.isCurrent ? this.#advice(moment) : { text: this.#speech?.text ?? "" };
  }

  /** @param {Lesson} lesson */
  #next(lesson) {
    this.#course.markTaught(lesson);
    this.#lesson = undefined;
    this.#view.redraw();
  }

  /** Ask for the learner's move, or suggest one. @param {Moment} moment @returns {Speech} */
  #advice(moment) {
    const { turn, may } = moment.state;
    const prompt = this.#lessons.prompt(moment);
    if (!may?.includes("hint")) return prompt;
    if (moment.movesMade < SUGGESTED_MOVES && !this.#suggestions.at(turn))
      this.#suggestions.ask(turn);
    const suggestion = this.#suggestions.at(turn);
    const run = () => (this.#suggestions.ask(turn), this.#update());
    const action = { label: "Suggest", run };
    if (!suggestion) return { ...prompt, action };
    if (suggestion.hasFailed)
      return { text: `No suggestion could be had just now. ${prompt.text}`, action };
    const { move, preview = null } = suggestion;
    if (!move) return { text: "Your move. Looking for a good one…" };
    if (this.#marked !== suggestion) {
      this.#marked = suggestion;
      this.#view.suggest({ turn, seat: moment.seat, move });
    }
    return this.#lessons.advise(move, preview, moment);
  }

  /** Say what to do after the match. @param {Result} result @param {Moment} moment */
  #farewell({ winner }, { seat, guide, movesMade }) {
    const game = this.#game;
    const hasWon = winner === seat;
    const level = game?.levels[hasWon ? 1 : 0] ?? game?.levels[0];
    const opening = hasWon ? `Well played: you know ${guide.title} now.` : "That was a first try.";
    if (!game || !level) return { text: `${opening} ${this.#lessons.closing}` };
    const tip =
      !hasWon && game.can_review && movesMade
        ? "Review shows which of your moves cost most."
        : this.#lessons.closing;
    const text = `${opening} Next, play the ${level.name} level without the coach. ${tip}`;
    const run = () => challenge([level.bot], practiceTerms(game));
    return { text, action: { label: `Play ${level.name}`, run } };
  }

  /** @param {Speech} speech */
  #say(speech) {
    const { text, at, action } = speech;
    if (text !== this.#speech?.text) fill(this.#text, text, action && keyHint(action.label));
    this.#speech = speech;
    // Replacing the label between a press and its release would lose the click.
    if (action && this.#action.textContent !== action.label) fill(this.#action, action.label);
    this.#action.ariaDisabled = String(!action);
    this.#action.classList.toggle("primary", !!action && action.label !== "Suggest");
    this.#pointAt(at);
  }

  /** @param {string} [selector] */
  #pointAt(selector) {
    const { element } = this.#view;
    const wanted = new Set(selector ? element.querySelectorAll(selector) : []);
    for (const part of [...element.querySelectorAll("[data-coached]"), ...wanted])
      part.toggleAttribute("data-coached", wanted.has(part));
  }

  #leave() {
    this.#course.stop();
    this.#pointAt();
    this.element.hidden = true;
    this.#view.suggest(null);
    this.#view.redraw();
    document.querySelector("main")?.focus({ preventScroll: true });
  }
}

/** Tell a screen reader how to take an action without leaving the board. @param {string} label */
const keyHint = (label) => srOnly(`Press N for ${label}.`);
