// Puts the terms of the queue into words.

import { clockText } from "../format.js";
import { isMember } from "../policy.js";

/**
 * Describe the terms of the matches that the queue starts for this user.
 * @param {Clock} clock @param {boolean} hasLadder Whether a ladder rates such matches.
 */
export const queueTermsText = (clock, hasLadder) =>
  `${clockText(clock)}, ${!hasLadder ? "unrated" : isMember() ? "rated" : "unrated for guests"}`;
