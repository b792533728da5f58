// What the coach says in a guided first game of Arcomage. Every figure and every card's effect comes
// from the server.

import { fillTemplate, formatSigned, listText } from "/static/js/format.js";

// A victory is pointed out when a player has come this far towards it, in percent.
const NEAR_VICTORY = 75;
// More of a card's changes than this would not fit on a phone.
const CHANGES_NAMED = 3;

/** @type {Record<string, Record<Moment["input"], (place: number) => string>>} */
const HOW_TO = {
  play: {
    mouse: () => "Point at the card for a preview, and click to play it.",
    touch: () => "Tap the card for a preview, and tap again to play it.",
    keyboard: (place) => `Press ${place} for a preview, and Enter to play it.`,
  },
  discard: {
    mouse: () => "Click the card's Discard button.",
    touch: () => "Tap the card's bin twice.",
    keyboard: (place) => `Press ${place}, and then D.`,
  },
};

/** @param {number} owner @param {Moment} moment */
const side = (owner, { seat }) => (owner === seat ? ".near" : ".far");

/** Select one of a player's numbers. @param {number} owner @param {string} stat @param {Moment} moment */
const figure = (owner, stat, moment) => `${side(owner, moment)} [data-stat="${stat}"]`;

/** Select a card in the hand. @param {string} id */
const cardInHand = (id) => `[data-target^="play:${id} "]`;

/** @param {Moment} moment */
const rivalOf = ({ state, seat }) => state.players[1 - seat];

/** List what a card changed, as the learner sees it. @param {GameEvent[]} events @param {number} seat */
function changesText(events, seat) {
  const changes = events
    .filter(({ type, change }) => change && (type === "effect" || type === "damage"))
    .map(
      (it) => `${it.seat === seat ? "your" : "their"} ${it.stat}\u00a0${formatSigned(it.change)}`,
    );
  const more = changes.length > CHANGES_NAMED ? " and more" : "";
  return changes.slice(0, CHANGES_NAMED).join(", ") + more;
}

/** Say what a step did. @param {State} after @param {Moment} moment */
function recap({ last }, moment) {
  const { seat, events } = /** @type {LastMove} */ (last);
  const [{ type, card }] = events;
  const who = seat === moment.seat ? "You" : rivalOf(moment);
  const changes = changesText(events, moment.seat);
  const verb = type === "play" ? "played" : "discarded";
  return `${who} ${verb} ${moment.guide.cards[card].name}${changes && `: ${changes}`}.`;
}

/** @type {Lessons["lessonsAt"]} */
export function* lessonsAt(moment) {
  yield* basics(moment);
  if (moment.events.length) yield* lessonsOfStep(moment);
  if (!moment.isOwnTurn) return;
  yield* lessonsOfHand(moment);
  yield* lessonsOfVictory(moment);
}

/** @param {Moment} moment @returns {Iterable<Lesson>} */
function* basics(moment) {
  const { state, seat } = moment;
  const { tower } = state.view.players[seat];
  yield {
    id: "goal",
    text: `Welcome! The blue tower is yours, and it is ${tower} high. Build it up to ${state.info.win_tower} and you win.`,
    at: figure(seat, "tower", moment),
  };
  yield {
    id: "rival",
    text: `The orange tower is ${rivalOf(moment)}'s. Knock it down to 0 and you win too. They will try the same, and the wall beside each tower shields it.`,
    at: ["tower", "wall"].map((stat) => figure(1 - seat, stat, moment)).join(),
  };
  yield {
    id: "stocks",
    text: "You build and attack with cards, and pay for them from these three stocks. Bricks mostly buy walls, gems raise your tower, and recruits attack.",
    at: ".ar-stocks.near",
  };
}

/** Explain what has just happened. @param {Moment} moment @returns {Iterable<Lesson>} */
function* lessonsOfStep(moment) {
  const { guide, state, events, isOwnStep } = moment;
  const [{ type, card, seat: mover }] = events;
  const { name, cost, resource } = guide.cards[card];
  const who = isOwnStep ? "You" : rivalOf(moment);
  if (isOwnStep && type === "play")
    yield {
      id: "paying",
      text: `${name} ${cost ? `cost you ${cost} of your ${resource}` : "was free"}. You have drawn a new card in its place, as you do after every move.`,
      at: figure(mover, resource, moment),
    };
  if (!isOwnStep)
    yield {
      id: "reply",
      text: `${recap(state, moment)} The latest card lies between the towers. Their hand stays hidden.`,
      at: ".ar-played",
    };
  if (type === "discard")
    yield {
      id: "discarded",
      text: `${who} discarded ${name}. A discard is free and draws a new card, but the card does nothing, and it counts as the move.`,
      at: ".ar-played",
    };
  for (const event of events) yield* lessonsOfEvent(event, who, moment);
}

/**
 * @param {GameEvent} event @param {string} who The mover's name, or "You".
 * @param {Moment} moment @returns {Iterable<Lesson>}
 */
function* lessonsOfEvent({ type, seat: owner, stat, change, value }, who, moment) {
  const { guide, seat, state, events } = moment;
  const whose = owner === seat ? "Your" : "Their";
  const at = figure(owner, stat, moment);
  if (type === "damage" && stat === "wall" && change)
    yield {
      id: "wall",
      text: `${whose} wall took ${-change} damage. Damage hits the wall first, and only what the wall cannot take reaches the tower.`,
      at,
    };
  if (type === "damage" && stat === "tower" && change)
    yield {
      id: "breach",
      text: `${whose} wall is down, so ${-change} damage reached the tower. A player whose tower falls to 0 loses.`,
      at,
    };
  const isHarm = type === "effect" && change < 0;
  if (isHarm && stat === "tower" && state.view.players[owner].wall)
    yield {
      id: "past the wall",
      text: `${whose} tower lost ${-change}, although its wall stands. A card that names the tower goes past the wall.`,
      at,
    };
  if (type === "effect" && change && guide.generators[stat])
    yield {
      id: "generator",
      text: `${whose} ${stat} is now ${value}, which is how many ${guide.generators[stat]} it makes each turn. Such a change lasts, so it is worth most early in the game.`,
      at,
    };
  if (type === "produce" && owner === seat) {
    const gains = events.filter((event) => event.type === "produce");
    yield {
      id: "production",
      text: `Each of your turns begins with new stock: ${listText(gains.map((it) => `${formatSigned(it.change)} ${it.stat}`))}. It comes from your ${listText(Object.keys(guide.generators))}, the numbers with a plus.`,
      at: Object.keys(guide.generators)
        .map((generator) => figure(seat, generator, moment))
        .join(),
    };
  }
  if (type === "again" && events[0].type === "play")
    yield {
      id: "again",
      text: `That card says "play again", so ${who === "You" ? "you move" : `${who} moves`} once more. An extra move brings no new stock.`,
      at: ".ar-played",
    };
  if (type === "must_discard")
    yield {
      id: "must discard",
      text: `That card makes its player discard a card next, and then move again. ${who === "You" ? "Choose the card that you need least." : "It is a way to be rid of a poor card."}`,
      at: who === "You" ? ".ar-hand" : ".ar-played",
    };
  if (type === "reshuffle")
    yield {
      id: "reshuffle",
      text: "The deck ran out, so the used cards have been shuffled into a new one. Any of them may come again.",
      at: ".ar-goal",
    };
}

/** @param {Moment} moment @returns {Iterable<Lesson>} */
function* lessonsOfHand({ guide, state, seat, movesMade }) {
  yield {
    id: "hand",
    text: "This is your hand. On your turn you play one card or discard one. The number in a card's corner is its cost, and the sign beside it tells which stock pays.",
    at: ".ar-hand",
  };
  if (!movesMade || state.view.phase === "discard") return;
  const player = state.view.players[seat];
  /** @param {string} verb @returns {string | undefined} */
  const firstThatCannot = (verb) =>
    player.hand.find((/** @type {string} */ id) => !state.legal.includes(`${verb}:${id}`));
  const [dear, stuck] = [firstThatCannot("play"), firstThatCannot("discard")];
  if (dear) {
    const { name, cost, resource } = guide.cards[dear];
    yield {
      id: "unaffordable",
      text: `${name} is faded because it costs ${cost} ${resource}, and you have ${player[resource]}. Save up for it, or use your move to discard it and draw another.`,
      at: cardInHand(dear),
    };
  }
  if (stuck)
    yield {
      id: "undiscardable",
      text: `${guide.cards[stuck].name} cannot be discarded. The only way to be rid of it is to play it.`,
      at: cardInHand(stuck),
    };
}

/** @param {Moment} moment @returns {Iterable<Lesson>} */
function* lessonsOfVictory(moment) {
  const { guide, state, seat, movesMade } = moment;
  /** @param {string} victory */
  const goal = (victory) => fillTemplate(guide.victories[victory].text, state.info);
  if (movesMade < 3) return;
  yield {
    id: "victories",
    text: `There is a third way to win, by hoarding. ${goal("resources")} These bars show how near each player is to each way. Choose one and keep to it.`,
    at: ".ar-progress",
  };
  for (const owner of [seat, 1 - seat]) {
    const progress = state.info.progress[owner];
    const victory = Object.keys(progress).find((each) => progress[each] >= NEAR_VICTORY);
    if (!victory) continue;
    const way = `${progress[victory]}% of the way to the ${guide.victories[victory].name} victory.`;
    yield {
      id: owner === seat ? "near victory" : "near defeat",
      text:
        owner === seat
          ? `You are ${way} ${goal(victory)} Favour the cards that get you there.`
          : `Take care: ${rivalOf(moment)} is ${way} Set them back, or get there first.`,
      at: `.ar-progress${side(owner, moment)}`,
    };
  }
}

/** @type {Lessons["prompt"]} */
export function prompt(moment) {
  const { guide, state, states, isOwnStep } = moment;
  if (state.view.phase === "discard") return { text: guide.phrases.must_discard };
  const canPlay = state.legal.some((move) => move.startsWith("play"));
  const request = canPlay ? guide.phrases.choose : guide.phrases.nothing_affordable;
  if (isOwnStep) return { text: `You move again. ${request}` };
  // Of several cards in a row, the last two fit.
  const steps = states.slice(-2).filter(({ last }) => last && last.seat !== moment.seat);
  return { text: [...steps.map((step) => recap(step, moment)), request].join(" ") };
}

/** @type {Lessons["advise"]} */
export function advise(move, preview, { guide, state, seat, input }) {
  const [verb, id] = move.split(":");
  const { name, cost, resource } = guide.cards[id];
  const how = HOW_TO[verb][input](state.view.players[seat].hand.indexOf(id) + 1);
  if (verb === "discard") return { text: `Try discarding ${name}, to draw a new card. ${how}` };
  const changes = changesText(preview?.events ?? [], seat);
  const price = cost ? `for ${cost} of your ${resource}` : "which is free";
  return { text: `Try ${name}, ${price}${changes && `: ${changes}`}. ${how}` };
}

export const closing = "Each tavern in the lobby's options sets other goals.";
