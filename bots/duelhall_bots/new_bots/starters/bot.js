// A Duelhall bot that plays every game. Make it your own, starting with `choose` and `rate`.
//
// It reads a line of JSON for each state of the match, and prints a move whenever it is its turn.
// Standard output is for moves alone. Print anything else to standard error, which is its log.

const { createHash } = require("crypto");
const { createInterface } = require("readline");

// Returns one of the moves in `state.legal`.
function choose(state) {
  const deadline = Date.now() + 0.8 * state.budget_ms; // Keep some time spare.
  const isTimed = !state.nodes; // A duel by nodes has no time limit.
  const random = seededRandom(state.rng_seed); // With this seed, a duel can be repeated.
  let best = state.legal[0];
  let bestScore = -Infinity;
  for (const move of state.legal) {
    const score = rate(state, move) + random();
    if (score > bestScore) [best, bestScore] = [move, score];
    if (isTimed && Date.now() > deadline) break;
  }
  // Log only on a clock, as a duel would print thousands of these lines.
  const name = state.players[state.seat];
  if (state.clock) console.error(`turn ${state.turn}: ${name} chooses ${best}`);
  return best;
}

// Returns how good a move looks. `state.view` is the position as you may see it.
function rate(state, move) {
  if (state.game !== "arcomage" || !move.startsWith("play:")) return 0;
  const me = state.view.players[state.seat];
  return me.wall < 10 && move.includes("wall") ? 2 : 1;
}

// Returns a function that gives numbers from 0 up to 1. `Math.random` takes no seed.
function seededRandom(seed) {
  let draws = 0;
  return () => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE(0) / 2 ** 32;
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const state = JSON.parse(line);
  if (state.legal.length > 0) console.log(choose(state)); // `console.log` flushes by itself.
});
