// Formats numbers, times, terms and results as text.

import { h } from "./dom.js";

/** @param {number} number */
export const formatSigned = (number) => (number < 0 ? `\u2212${-number}` : `+${number}`);

/** @param {number} count @param {string} noun */
export const pluralize = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalize = (text) => text[0].toUpperCase() + text.slice(1);

/** Join names as in "a, b and c". @param {string[]} names */
export const listText = (names) => new Intl.ListFormat("en-GB").format(names);

/** @param {number} rank From 1 to 8. */
export const ordinal = (rank) => `${rank}${["st", "nd", "rd"][rank - 1] ?? "th"}`;

/** @param {{players: string[], seat: number | null}} state */
export const opponentsOf = ({ players, seat }) => players.filter((_, each) => each !== seat);

/** Return the seats, best rank first. @param {string[]} players @param {Result} result */
export const seatsByRank = (players, { ranks }) =>
  [...players.keys()].sort((one, other) => (ranks ? ranks[one] - ranks[other] : 0));

/** Return whether a match was played out, and was not aborted or voided. @param {Result} result */
export const hasCounted = ({ reason }) => !["aborted", "void"].includes(reason);

/**
 * Return the ranks if they say more than the winner does, which takes three seats.
 * @param {Result | null} result
 */
export const ranksToShow = (result) =>
  result?.ranks && result.ranks.length > 2 && hasCounted(result) ? result.ranks : null;

/** @param {Clock | null} clock */
export function clockText(clock) {
  if (!clock) return "Untimed";
  if (clock.days) return `${pluralize(clock.days, "day")} a move`;
  return `${+(clock.initial_ms / 60000).toFixed(1)} min + ${clock.increment_ms / 1000} s`;
}

/** Format time that is left, rounded down, as "2d 23h", "5h 12m" or "4:07". @param {number} ms */
export function durationText(ms) {
  const [seconds, minutes, hours, days] = [1, 60, 3600, 86400].map((unit) =>
    Math.floor(ms / 1000 / unit),
  );
  if (days) return hours % 24 ? `${days}d ${hours % 24}h` : pluralize(days, "day");
  if (hours) return `${hours}h ${minutes % 60}m`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Turn an id such as `forced_capture` into a label.
 * @param {string} id
 */
export const idToLabel = (id) => capitalize(id.replaceAll("_", " "));

/**
 * Fill the `{placeholders}` in a text from a game's guide.
 * @param {string} text @param {Record<string, unknown>} values
 */
export const fillTemplate = (text, values) =>
  text.replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);

/** @param {Terms} terms @param {Guide} guide */
export function termsText(terms, guide) {
  const options = Object.entries(terms.options).map(([name, value]) => {
    const label = guide.options[name]?.[String(value)];
    // A boolean's label stands alone. Any other value needs the option's name.
    if (label && typeof value === "boolean") return label;
    return `${idToLabel(name)}: ${(label ?? String(value)).split(":")[0]}`;
  });
  if (terms.pool) options.push(`Cards: ${terms.pool}`);
  return [clockText(terms.clock), terms.rated ? "Rated" : "Unrated", ...options].join(" · ");
}

/**
 * Summarise a match's result in a word or two.
 * @param {{players: string[], result: Result | null}} match
 */
export function resultText({ players, result }) {
  if (!result) return "Running";
  if (result.winner !== null) return `${players[result.winner]} won`;
  if (!hasCounted(result)) return capitalize(result.reason);
  const firsts = players.filter((_, seat) => (result.ranks?.[seat] ?? 1) === 1);
  return firsts.length < players.length ? `${listText(firsts)} tied` : "Draw";
}

/**
 * The second-person forms, by the words that follow a player's name.
 * @type {Record<string, string>}
 */
const YOU = { "": "you", "'s": "your", " has": "you have", " is": "you are", " was": "you were" };

/**
 * Say why a match ended, using the guide's text.
 * @param {Result} result
 * @param {string[]} players
 * @param {Guide} guide
 * @param {number | null} [reader] The seat that is addressed as "you".
 */
export function endingText(result, players, guide, reader = null) {
  const { winner, reason } = result;
  if (reason === "timeout" && winner === null && players.length > 1)
    return "The last players ran out of time together.";
  // Whoever left last has the best rank after the winner's.
  const loser = seatsByRank(players, result).find((seat) => seat !== winner) ?? 0;
  /** @type {Record<string, number>} */
  const seats = { winner: winner ?? 0, loser };
  return (guide.endings[reason] ?? reason).replace(
    /\{(winner|loser)\}('s\b| has\b| is\b| was\b|)/g,
    (_, who, follows, place) => {
      if (seats[who] !== reader) return players[seats[who]] + follows;
      return place ? YOU[follows] : capitalize(YOU[follows]);
    },
  );
}

/**
 * Say how a previewed move would end the game for `seat`, if it would.
 * @param {Result | null} result @param {number} seat
 */
export function verdictText(result, seat) {
  if (!result) return null;
  if (result.winner === seat) return "This wins. ";
  const rank = ranksToShow(result)?.[seat];
  if (rank) return `This ends the match, and you come ${ordinal(rank)}. `;
  return result.winner === null ? "This draws. " : "This loses. ";
}

/** @param {string} isoTime */
export function timeElement(isoTime) {
  const text = new Date(isoTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h("time", { datetime: isoTime }, text);
}

/** @param {string} isoTime */
export const timeOfDay = (isoTime) =>
  new Date(isoTime).toLocaleTimeString([], { timeStyle: "short" });

/** @param {string} name */
export const playerLink = (name) => h("a", { href: `/players/${encodeURIComponent(name)}` }, name);
