// Turns a review into one seat's chance of winning at each turn.

/** @typedef {import("./fetch.js").ReviewedMove} ReviewedMove */

const UNPLAYED_ENDINGS = ["resignation", "timeout", "agreement", "aborted", "void"];

/** Return whether the rules ended a match, so that its last position has no moves. @param {State} last */
export const isPlayedOut = ({ result }) => !UNPLAYED_ENDINGS.includes(result?.reason ?? "");

/** Return whether chance or secrets had a part in a match. @param {ReviewedMove[]} moves */
export const hasLuck = (moves) => moves.some((move) => move.luck);

/** Return the share of its rivals that a seat has beaten. @param {number[]} ranks @param {number} seat */
function pointsOf(ranks, seat) {
  const rivals = ranks.filter((_, each) => each !== seat);
  return (
    rivals.reduce((sum, rank) => sum + (Math.sign(rank - ranks[seat]) + 1) / 2, 0) / rivals.length
  );
}

/**
 * Return a seat's chance in each of a match's states.
 * @param {ReviewedMove[][]} steps The moves by turn. @param {number} seat @param {State} last
 */
export function chancesOf(steps, seat, last) {
  // Players who see different cards disagree, and a line through both opinions would zigzag.
  const isShared = last.players.length === 2 && !hasLuck(steps.flat());
  const chances = [];
  let expected = steps.flat().find((move) => move.seat === seat)?.chance ?? 0.5;
  for (const moves of steps) {
    const own = moves.find((move) => move.seat === seat);
    const judged = own ?? (isShared ? moves[0] : undefined);
    if (judged) expected = own?.chance ?? judged.chances[seat];
    else if (last.players.length > 2) expected = moves[0]?.chances[seat] ?? expected;
    chances.push(expected);
    if (judged) expected += own ? -judged.loss : judged.loss;
  }
  const ranks = last.result?.ranks;
  chances[last.turn] = ranks && isPlayedOut(last) ? pointsOf(ranks, seat) : expected;
  return chances;
}
