// Numbers, times and results as text.

import { h } from "./dom.js";

/** @param {number} number */
export const signed = (number) => (number < 0 ? `\u2212${-number}` : `+${number}`);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** @param {Clock | null} clock */
export const clockText = (clock) =>
  clock
    ? `${+(clock.initial_ms / 60000).toFixed(1)} min + ${clock.increment_ms / 1000} s`
    : "Untimed";

/** An id such as `forced_capture`, as a label. @param {string} id */
export const labelOf = (id) => capital(id.replaceAll("_", " "));

/** A text of the guide with its `{blanks}` filled. @param {string} text @param {Record<string, unknown>} values */
export const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);

/** @param {Terms} terms @param {Guide} guide */
export function termsText(terms, guide) {
  const options = Object.entries(terms.options).map(([name, value]) => {
    const label = guide.options[name]?.[String(value)];
    // A switch's label says it all, and any other needs the option's name.
    if (label && typeof value === "boolean") return label;
    return `${labelOf(name)}: ${(label ?? String(value)).split(":")[0]}`;
  });
  if (terms.pool) options.push(`Cards: ${terms.pool}`);
  return [clockText(terms.clock), terms.rated ? "Rated" : "Unrated", ...options].join(" · ");
}

/** A match of the history, in a word or two. @param {{players: string[], result: Result | null}} match */
export function resultText({ players, result }) {
  if (!result) return "Running";
  if (result.winner !== null) return `${players[result.winner]} won`;
  return ["aborted", "void"].includes(result.reason) ? capital(result.reason) : "Draw";
}

/** By what follows a name. @type {Record<string, string>} */
const YOU = { "": "you", "'s": "your", " has": "you have", " is": "you are", " was": "you were" };

/**
 * Why a match ended, in the server's words.
 * @param {Result} result @param {string[]} players @param {Guide} guide @param {number | null} [reader] A seat.
 */
export function endingText({ winner, reason }, players, guide, reader = null) {
  /** @type {Record<string, number>} */
  const seats = { winner: winner ?? 0, loser: winner === null ? 0 : 1 - winner };
  return (guide.endings[reason] ?? reason).replace(
    /\{(winner|loser)\}('s\b| has\b| is\b| was\b|)/g,
    (_, who, follows, place) => {
      if (seats[who] !== reader) return players[seats[who]] + follows;
      return place ? YOU[follows] : capital(YOU[follows]);
    },
  );
}

/** How a previewed move would end the game for `seat`. @param {Result | null} result @param {number} seat */
export const verdictText = (result, seat) =>
  result &&
  `This ${result.winner === seat ? "wins" : result.winner === null ? "draws" : "loses"}. `;

/** @param {string} moment */
export function timeOf(moment) {
  const text = new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h("time", { datetime: moment }, text);
}

/** @param {string} moment */
export const timeOfDay = (moment) =>
  new Date(moment).toLocaleTimeString([], { timeStyle: "short" });

/** @param {string} name */
export const playerLink = (name) => h("a", { href: `/players/${encodeURIComponent(name)}` }, name);
