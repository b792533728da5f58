// A bot that looks ahead in any game, hidden cards and all, by asking `duelhall rules`.
//
//   duelhall duel arcomage lookahead.mjs random
//
// It guesses several times at what it cannot see, and makes the move that does best on average.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const MAX_GUESSES = 8;

async function choose(state) {
  // A duel by nodes has no time limit.
  const deadline = state.nodes ? Infinity : Date.now() + 0.5 * state.budget_ms;
  const totals = new Map(state.legal.map((move) => [move, 0]));
  let guesses = 0;
  do {
    // Each seed deals the hidden cards anew. `values` has our chance of winning after each move.
    const { values } = await ask({ ...state, seed: state.rng_seed + guesses, evaluate: true });
    for (const [move, total] of totals) totals.set(move, total + values[move]);
    guesses += 1;
  } while (guesses < MAX_GUESSES && Date.now() < deadline);
  const [move, total] = [...totals].reduce((best, next) => (next[1] > best[1] ? next : best));
  return { move, note: `${Math.round((100 * total) / guesses)}% to win` };
}

// It needs no arguments, since $DUELHALL_RULES names the rules of this match.
const rules = spawn("duelhall", ["rules"], { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface({ input: rules.stdout })[Symbol.asyncIterator]();

async function send(query) {
  rules.stdin.write(JSON.stringify(query) + "\n");
  const { value, done } = await replies.next();
  if (done) throw new Error("duelhall rules has ended");
  return JSON.parse(value);
}

async function ask(query) {
  const reply = await send(query);
  if (reply.error) throw new Error(reply.error);
  return reply;
}

// Our time begins when we read the first state, so first wait until the rules are ready.
await send({});

for await (const line of createInterface({ input: process.stdin })) {
  const state = JSON.parse(line);
  if (state.legal.length > 0) console.log(JSON.stringify(await choose(state)));
}
rules.stdin.end();
