"""A Duelhall bot that looks one move ahead. Make it your own."""

import math

from duelhall import Bot, Choice, Turn
from duelhall_bots import imagine
from duelhall_games import FastChance, State, load_game


class MyBot(Bot):
    games = ("arcomage",)
    version = "1"  # Results are shown by version: change it when the bot changes.

    def choose(self, turn: Turn) -> Choice:
        # `turn.legal` lists your moves, and `turn.view` is the position as you may see it.
        state = imagine(turn)  # A full state, with a guess at whatever is hidden.
        scores = {}
        for move in turn.legal:
            # Where several seats move at once, the others' moves are guessed at random.
            step = [
                move if seat == turn.seat else turn.rng.choice(state.legal_for(seat))
                for seat in state.movers()
            ]
            after = state.copy()
            after.apply_step(step, FastChance(turn.rng.getrandbits(64)))
            scores[move] = self.score(after, turn)
        top = max(scores.values())
        best = turn.rng.choice([move for move in turn.legal if scores[move] == top])
        return Choice(best, note=f"score {top:.1f}")

    def score(self, state: State, turn: Turn) -> float:
        """How good a state is for you. Start here: `state.position()` has all of it."""
        if state.result is None:
            return load_game(turn.game).evaluator().value(state, turn.seat)
        if state.result.winner is None:  # The first place is shared, perhaps among your rivals.
            ranks = state.ranks()
            return 0 if ranks is None or ranks[turn.seat] == 1 else -math.inf
        return math.inf if state.result.winner == turn.seat else -math.inf
