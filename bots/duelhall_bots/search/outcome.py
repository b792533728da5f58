"""Extends an evaluator to terminal states, and converts its values to expected points.

A seat's points are `points_by_rank` among the seats that are not out. With two seats, they are its
probability of winning.
"""

import math

import cython

from duelhall_bots.search.steps import TWO_SEATS, Seating
from duelhall_games.state import Evaluator, State
from duelhall_protocol.scoring import points_by_rank, ranks_by_winner

WIN = cython.declare(cython.double, 1e9)


def is_decisive(value: float) -> bool:
    """Return whether a value stands for a win or a loss, and not for an estimate."""
    return abs(value) > WIN / 2


class OutcomeEvaluator(Evaluator):
    """Wraps an evaluator so that it also scores terminal states, and ignores seats that are out.

    A win outweighs any estimate, and an earlier win is worth more than a later one. Only the last
    place is a loss. A place between them has the value that converts to its points.
    """

    def __init__(self, evaluator: Evaluator, seating: Seating = TWO_SEATS) -> None:
        super().__init__()
        self._evaluator = evaluator
        self.lead = evaluator.LEAD
        playing = seating.playing
        self._seat_count, self._playing_count = seating.size, len(playing)
        self._playing = (playing + [0] * 8)[:8]
        self._values = [0.0] * 8
        self.points = [0.0] * 8

    def value(self, state: State, seat: cython.int) -> cython.double:
        if state.result is None:
            if self._playing_count == self._seat_count:
                return self._evaluator.value(state, seat)
            return self._estimate(state, seat)
        self._score_result(state)
        points: cython.double = self.points[seat]
        if points == 0 or points == 1:
            return WIN - state.turn if points else state.turn - WIN
        return self.lead * math.log(points / (1 - points))

    def _estimate(self, state: State, seat: cython.int) -> cython.double:
        """Return the seat's lead over the rivals that still play, on the evaluator's own scale."""
        rivals: cython.double = 0
        index: cython.int
        for index in range(self._playing_count):
            if self._playing[index] != seat:
                rivals += self._evaluator.value(state, self._playing[index])
        gap: cython.double = self._evaluator.value(state, seat) - rivals / (self._playing_count - 1)
        return gap * (self._seat_count - 1) / self._seat_count

    def win_probability(self, state: State, seat: cython.int) -> cython.double:
        return self.to_probability(self.value(state, seat))

    def to_probability(self, value: cython.double) -> cython.double:
        """Convert a value to a probability of beating a rival. Only a result gives 0 or 1."""
        if abs(value) > WIN / 2:
            return value > 0
        return 1 / (1 + math.exp(min(30.0, max(-30.0, -value / self.lead))))

    def score(self, state: State) -> None:
        """Set `points` to what each seat that still plays can expect, by seat."""
        if state.result is not None:
            self._score_result(state)
            return
        # The values add up to 0, which saves evaluating the last seat.
        total: cython.double = 0
        seat: cython.int
        for seat in range(self._seat_count - 1):
            self._values[seat] = self._evaluator.value(state, seat)
            self.points[seat] = 0
            total += self._values[seat]
        self._values[self._seat_count - 1] = -total
        self.points[self._seat_count - 1] = 0
        # A value is a lead over the mean rival, so this share of a gap is a lead over one rival.
        scale: cython.double = (self._seat_count - 1.0) / self._seat_count
        first: cython.int
        second: cython.int
        for first in range(self._playing_count):
            for second in range(first + 1, self._playing_count):
                seat = self._playing[first]
                rival: cython.int = self._playing[second]
                gap: cython.double = self._values[seat] - self._values[rival]
                ahead: cython.double = self.to_probability(gap * scale)
                self.points[seat] += ahead / (self._playing_count - 1)
                self.points[rival] += (1 - ahead) / (self._playing_count - 1)

    def _score_result(self, state: State) -> None:
        assert state.result is not None
        winner = state.result.winner
        index: cython.int
        # Asking for the ranks is slow, and up to two seats the winner says as much.
        if self._seat_count <= 2:
            for index in range(2):
                self.points[index] = 0.5 if winner is None else 1.0 if winner == index else 0.0
            return
        by_seat = state.ranks() or ranks_by_winner(winner, self._seat_count)
        ranks = [by_seat[self._playing[index]] for index in range(self._playing_count)]
        for index in range(self._playing_count):
            self.points[self._playing[index]] = points_by_rank(index, ranks)
