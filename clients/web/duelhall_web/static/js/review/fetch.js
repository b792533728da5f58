// Fetches a match's review, which the server works out when it is first asked for.

import { api, path } from "../api.js";
import { sleep } from "../dom.js";

/**
 * @typedef {object} ReviewedMove
 * @property {number} turn
 * @property {number} seat
 * @property {string | null} move
 * @property {string | null} best Null if it would tell a secret.
 * @property {number} chance
 * @property {number[]} chances
 * @property {number} loss
 * @property {number} luck
 * @property {"inaccuracy" | "mistake" | "blunder" | null} verdict
 */
/** @typedef {{turns: ReviewedMove[], calibrated: boolean}} Review */
/** @typedef {{ahead: number, done: number}} Progress */

const POLL_INTERVAL_MS = 500;

/**
 * Resolve to the review, or to null if `signal` aborts first.
 * @param {string} match @param {(progress: Progress) => void} onProgress @param {AbortSignal} signal
 * @returns {Promise<Review | null>}
 */
export async function fetchReview(match, onProgress, signal) {
  while (!signal.aborted) {
    const answer = await api("GET", path`/matches/${match}/review`);
    if (answer.turns) return answer;
    onProgress(answer);
    await sleep(POLL_INTERVAL_MS, signal);
  }
  return null;
}
