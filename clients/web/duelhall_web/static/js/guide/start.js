// Starts a guided first game: an unrated match without a clock against the weakest level.

import { challenge } from "../lobby/start-match.js";
import { navigate } from "../router.js";
import { socket } from "../socket.js";
import { readProgress, writeProgress } from "./progress.js";

/** @param {GameOnOffer} game @returns {Offer} */
export const practiceTerms = ({ id }) => ({ game: id, options: {}, clock: null, rated: false });

/**
 * Start a game's guided match, or go back to the one that is still running.
 * @param {GameOnOffer} game
 */
export async function startGuidedGame(game) {
  const earlier = readProgress(game.id);
  if (earlier && socket.running.has(earlier.match)) {
    writeProgress(game.id, { ...earlier, isOn: true });
    return navigate(`/match/${earlier.match}`);
  }
  await challenge([game.levels[0].bot], practiceTerms(game), ({ match }) =>
    writeProgress(game.id, { match, turn: 0, taught: [], isOn: true }),
  );
}
