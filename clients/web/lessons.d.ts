// The types of a game's lessons, which the coach of a guided first game teaches.

/** One turn of a guided game, as its learner sees it. */
interface Moment {
  guide: Guide;
  /** The learner's seat. */
  seat: number;
  state: State;
  /** Every state up to `state`, by turn. */
  states: State[];
  /** The events of the step that led to `state`. */
  events: GameEvent[];
  /** Whether the learner moved in that step. */
  isOwnStep: boolean;
  /** Whether the learner is to move now. */
  isOwnTurn: boolean;
  /** How many moves the learner has made. */
  movesMade: number;
  /** What the learner last used, so that a text can say "tap" or name a key. */
  input: "mouse" | "touch" | "keyboard";
}

/** Something that the coach says. */
interface Remark {
  /** Plain text. About 190 characters fit on a phone. It must make sense without the pointing. */
  text: string;
  /** A CSS selector for the parts of the board to point at. */
  at?: string;
}

/** A remark that the match waits for. The coach teaches each `id` once. */
interface Lesson extends Remark {
  id: string;
}

/** What a game's `web/lessons.js` exports. */
interface Lessons {
  /** Return the lessons that fit a moment, in order. Those already taught are left out for you. */
  lessonsAt(moment: Moment): Iterable<Lesson>;
  /** On the learner's turn, say what the others have just done and ask for a move. */
  prompt(moment: Moment): Remark;
  /** Say how to make a suggested move and what it does. A game without previews gets null. */
  advise(move: string, preview: Preview | null, moment: Moment): Remark;
  /** A sentence on what else the game offers, said when the match is over. */
  closing: string;
}
