// What the coach says in a guided first game of Token Battle. Every figure and every card's effect
// comes from the server.

import { formatSigned, pluralize } from "/static/js/format.js";
import { kindText } from "./art.js";

// The end is announced when this few moves or empty cells are left, or this share of the points.
const LAST_MOVES = 8;
const LAST_SHARE_OF_POINTS = 0.8;

/** @type {Record<Moment["input"], (stack: string, cell: string) => string>} */
const HOW_TO_MOVE = {
  mouse: (_, cell) => `Click the card, point at ${cell} for a preview, and click to play.`,
  touch: (_, cell) => `Tap the card, tap ${cell} for a preview, and tap it again to play.`,
  keyboard: (stack, cell) => `Press ${stack}, go to ${cell} with the arrows, and press Enter.`,
};

/** @param {string[]} names */
const cells = (names) => names.map((name) => `[data-cell="${name}"]`).join();

/** @param {Moment} moment @returns {[string, import("./art.js").Token][]} */
const tokensOf = ({ state }) => Object.entries(state.view.board).filter(([, token]) => token);

/** @param {Moment} moment */
const rivalOf = ({ state, seat }) => state.players[1 - seat];

/** @param {string} text */
const uncapitalize = (text) => text[0].toLowerCase() + text.slice(1);

/** @type {Lessons["lessonsAt"]} */
export function* lessonsAt(moment) {
  yield* basics(moment);
  if (moment.events[0]?.card) yield* lessonsOfStep(moment);
  // There is enough to read before the first move, and the token will keep.
  if (moment.movesMade) yield* kindsOnTheBoard(moment);
  if (!moment.isOwnTurn) return;
  yield* lessonsOfHand(moment);
  yield* lessonsOfEnd(moment);
}

/** @param {Moment} moment @returns {Iterable<Lesson>} */
function* basics(moment) {
  const { state, seat } = moment;
  yield {
    id: "goal",
    text: `Welcome! You and ${rivalOf(moment)} take turns to put tokens on this board. Tokens earn points after every move, and the higher score wins.`,
    at: ".tb-grid",
  };
  const [cell, token] = (state.turn === 0 && tokensOf(moment)[0]) || [];
  if (cell && token) {
    const whose =
      token.owner === seat ? "You move second, so you start" : "They move second, so they start";
    yield {
      id: "tokens",
      text: `Your tokens are blue circles, and theirs orange squares. A token earns the number on it. ${whose} with a ${token.value} on ${cell}.`,
      at: cells([cell]),
    };
  }
  yield {
    id: "figures",
    text: "Each player has two figures. The large one is the score. The one with a plus is the income: what that player's tokens add to the score after every move.",
    at: ".tb-score",
  };
  yield {
    id: "hand",
    text: "These are your cards, the top one of each of your stacks. A card puts its token on an empty cell. The pale squares in its picture are its area: the cells nearby that it acts on.",
    at: ".tb-hand",
  };
}

/** Explain what has just happened. @param {Moment} moment @returns {Iterable<Lesson>} */
function* lessonsOfStep(moment) {
  const { guide, state, seat, events, isOwnStep } = moment;
  const [{ card, cell, ability, area, stack }] = events;
  const { name, ability_text: text } = guide.cards[card];
  const [own, theirs] = [state.info.incomes[seat], state.info.incomes[1 - seat]];
  if (isOwnStep) {
    yield {
      id: "scoring",
      text: `Your tokens earned ${pluralize(own, "point")}, and theirs ${theirs}. All tokens earn again after every move, whoever makes it, so a token placed early pays many times.`,
      at: ".tb-score",
    };
  } else {
    yield {
      id: "reply",
      text: `${recap(moment)} Their cards stay hidden until they play them. The latest move is always outlined.`,
      at: cells([cell]),
    };
  }
  if (guide.abilities[ability]) {
    const title = guide.abilities[ability].name;
    yield {
      id: `ability ${ability}`,
      // An ability's text speaks to the player who uses it.
      text: isOwnStep
        ? `Your ${name} on ${cell} used ${title}, which acts once: ${uncapitalize(text)}`
        : `Their ${name} on ${cell} used ${title}, which acts once. Its card tells its player: “${text}”`,
      at: cells([cell, ...area]),
    };
  }
  if (isOwnStep) {
    const next = guide.cards[state.view.stacks[seat][stack - 1][0]];
    yield {
      id: "rotation",
      text: `${name} has gone to the bottom of its stack, and ${next.name} is now on top. Stacks only rotate, so you never run out of cards.`,
      at: `[data-stack="${stack}"]`,
    };
  }
  for (const event of events) yield* lessonsOfEvent(event, moment);
}

/** @param {GameEvent} event @param {Moment} moment @returns {Iterable<Lesson>} */
function* lessonsOfEvent({ type, cell, token, amount, from, to, seat }, moment) {
  if (type === "damage")
    yield {
      id: "damage",
      text: token
        ? `The token on ${cell} took ${amount} damage. Damage lowers a token's number, so it earns less. At 0 it is destroyed.`
        : `The token on ${cell} took ${amount} damage and was destroyed. Damage lowers a token's number, and at 0 it is gone.`,
      at: cells([cell]),
    };
  if (type === "shift" && !to)
    yield {
      id: "edge",
      text: `The token on ${from} went over the edge and is gone, whatever it was worth. The edge is a risky place for a big token.`,
      at: cells([from]),
    };
  if (type === "blocked")
    yield {
      id: "blocked",
      text: `The token on ${from} stayed where it was, because its way to ${to} was blocked. Only a free cell can be moved into.`,
      at: cells([from, to]),
    };
  if (type === "again")
    yield {
      id: "extra turn",
      text: `${seat === moment.seat ? "You have" : `${rivalOf(moment)} has`} an extra turn. It is a whole move, and both players score after it as usual.`,
      at: `.tb-player.${seat === moment.seat ? "near" : "far"}`,
    };
}

/** @param {Moment} moment @returns {Iterable<Lesson>} */
function* kindsOnTheBoard(moment) {
  for (const [cell, token] of tokensOf(moment)) {
    const { kind, owner } = token;
    if (kind === "plain") continue;
    const [name, text] = [moment.guide.kinds[kind].name, kindText(token, moment.guide)];
    yield {
      id: `kind ${kind}`,
      text: `${owner === moment.seat ? "Your" : "Their"} token on ${cell} is of a special kind, shown by its sign. ${name}: ${uncapitalize(text)}`,
      at: cells([cell]),
    };
  }
}

/** @param {Moment} moment @returns {Iterable<Lesson>} */
function* lessonsOfHand({ guide, state, seat, movesMade }) {
  if (!movesMade) return;
  for (const [index, [top]] of state.view.stacks[seat].entries()) {
    const { name, ability, text } = guide.cards[top];
    if (!guide.abilities[ability]) continue;
    yield {
      id: `ability ${ability}`,
      text: `Your card ${name} has an ability that you have not seen yet. ${text}`,
      at: `[data-stack="${index + 1}"]`,
    };
  }
  if (movesMade >= 3)
    yield {
      id: "plan",
      text: "A good move raises your income or lowers theirs. Preview a few cells before you play: the board shows what would happen, and how both incomes would change.",
      at: ".tb-income",
    };
}

/** @param {Moment} moment @returns {Iterable<Lesson>} */
function* lessonsOfEnd(moment) {
  const { guide, state, movesMade } = moment;
  const { turns_left, score_limit } = state.info;
  if (movesMade >= 4)
    yield {
      id: "limits",
      text: `The game ends when a score reaches ${score_limit}, when the board is full, or after ${pluralize(turns_left, "more move")}. The higher score then wins.`,
      at: ".tb-footer",
    };
  const empty = guide.cells.length - tokensOf(moment).length;
  const best = Math.max(...state.view.scores);
  const sign =
    (empty <= LAST_MOVES && `The board has room for only ${pluralize(empty, "more token")}.`) ||
    (turns_left <= LAST_MOVES && `It has only ${pluralize(turns_left, "more move")}.`) ||
    (best >= LAST_SHARE_OF_POINTS * score_limit && `A score is close to ${score_limit}.`);
  if (sign)
    yield {
      id: "end",
      text: `The game is nearly over. ${sign} If you lead, hurry to the end. If you trail, knock out tokens to gain time.`,
      at: ".tb-score",
    };
}

/** Say what the opponent has just done. @param {Moment} moment */
function recap(moment) {
  const { guide, state, states, seat, events } = moment;
  const [{ card, cell }] = events;
  const loss = states[state.turn - 1].info.incomes[seat] - state.info.incomes[seat];
  const effect = loss
    ? `, which ${loss > 0 ? "cut" : "raised"} your income by ${Math.abs(loss)}`
    : "";
  return `${rivalOf(moment)} played ${guide.cards[card].name} on ${cell}${effect}.`;
}

/** @type {Lessons["prompt"]} */
export function prompt(moment) {
  const { state, seat, events, isOwnStep } = moment;
  const [own, theirs] = [state.info.incomes[seat], state.info.incomes[1 - seat]];
  const news = isOwnStep ? "An extra turn!" : events[0]?.card ? recap(moment) : "You begin.";
  return {
    text: `${news} You earn ${own} a move, and they earn ${theirs}. Choose a card, then an empty cell.`,
  };
}

/** @type {Lessons["advise"]} */
export function advise(move, preview, { guide, state, seat, input }) {
  const [stack, cell] = move.split(":");
  const { name } = guide.cards[state.view.stacks[seat][+stack - 1][0]];
  /** @param {number} each */
  const change = (each) => (preview ? preview.info.incomes[each] - state.info.incomes[each] : 0);
  const effects = [
    change(seat) && `your income ${formatSigned(change(seat))}`,
    change(1 - seat) && `their income ${formatSigned(change(1 - seat))}`,
  ].filter(Boolean);
  const why = effects.length ? `: ${effects.join(", ")}` : "";
  return {
    text: `Try ${name} on the marked cell, ${cell}${why}. ${HOW_TO_MOVE[input](stack, cell)}`,
  };
}

export const closing = "Under Decks you can build a deck of your own.";
