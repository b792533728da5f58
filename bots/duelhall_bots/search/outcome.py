"""Extends an evaluator to terminal states, and converts its values to probabilities."""

import math

import cython

from duelhall_games.state import Evaluator, State

WIN = cython.declare(cython.double, 1e9)


def is_decisive(value: float) -> bool:
    """Return whether a value stands for a win or a loss, and not for an estimate."""
    return abs(value) > WIN / 2


class OutcomeEvaluator(Evaluator):
    """Wraps an evaluator so that it also scores terminal states.

    A win outweighs any estimate, and an earlier win is worth more than a later one.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__()
        self._evaluator = evaluator
        self.lead = evaluator.LEAD

    def value(self, state: State, seat: cython.int) -> cython.double:
        if state.result is None:
            return self._evaluator.value(state, seat)
        winner = state.result.winner
        if winner is None:
            return 0
        return WIN - state.turn if winner == seat else state.turn - WIN

    def win_probability(self, state: State, seat: cython.int) -> cython.double:
        return self.to_probability(self.value(state, seat))

    def to_probability(self, value: cython.double) -> cython.double:
        """Convert a value to a probability of winning. Only a result gives 0 or 1."""
        if abs(value) > WIN / 2:
            return value > 0
        return 1 / (1 + math.exp(min(30.0, max(-30.0, -value / self.lead))))
