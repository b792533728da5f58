"""Chooses a move by short playouts, and tries each move only until it is clearly behind.

It suits a good evaluator and few moves. It builds no tree, so its playouts are shorter than those
of the tree search, and hold less luck.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import fmean

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.lookahead import best_next_move
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.tree_search import TreeSearchResult
from duelhall_games import Chance, Evaluator, SimultaneousState, State

# A longer playout corrects more of the evaluator's error, and adds more luck. Its points are a
# mean of the values along it, in which this share always goes on to the next one.
PLAYOUT_MOVES = 6
_LAMBDA = 0.9

# A move's prior is the evaluator's opinion in a few samples. It counts as many playouts.
_PRIOR_SAMPLES = 16
_PRIOR_WEIGHT = 30

_FIRST_CHECK = 6
_STANDARD_ERRORS = 2.0

# The playouts so far may all have missed a rare event, so one gap of this size is assumed.
_UNSEEN_GAP = 0.15

# A move that cannot be more than this much better than the leader is not worth more time.
_TOLERANCE = 0.003


@dataclass
class Entrant:
    """A move in a race. The `points` of all entrants come from the same samples, in order."""

    move: int
    prior: float
    points: list[float] = field(default_factory=list)

    def estimate(self) -> float:
        return (_PRIOR_WEIGHT * self.prior + sum(self.points)) / (_PRIOR_WEIGHT + len(self.points))

    def may_beat(self, leader: "Entrant") -> bool:
        count, mean_gap = len(self.points), fmean(leader.points) - fmean(self.points)
        squares = math.dist(self.points, leader.points) ** 2 - count * mean_gap**2 + _UNSEEN_GAP**2
        error = math.sqrt(squares / (count - 1) / (count + _PRIOR_WEIGHT))
        return self.estimate() + _STANDARD_ERRORS * error > leader.estimate() + _TOLERANCE


def race(entrants: list[Entrant], playout: Callable[[int, int], float], budget: Budget) -> Entrant:
    """Return the best entrant when no other is left, or when the budget is spent.

    `playout` takes a sample's number and a move, and returns the mover's points.
    """
    count, next_check = 0, _FIRST_CHECK
    while len(entrants) > 1:
        points = []
        for entrant in entrants:
            if budget.fraction_used() >= 1:
                return max(entrants, key=Entrant.estimate)
            points.append(playout(count, entrant.move))
        for entrant, each in zip(entrants, points, strict=True):
            entrant.points.append(each)
        if (count := count + 1) == next_check:
            next_check += max(2, next_check // 4)
            leader = max(entrants, key=Entrant.estimate)
            entrants = [each for each in entrants if each is leader or each.may_beat(leader)]
    return entrants[0]


class RacingSearch:
    """Races the moves of a step's only mover, in a game of two seats."""

    def __init__(self, evaluator: Evaluator, chance: Chance, budget: Budget) -> None:
        self._evaluator, self._chance, self._budget = OutcomeEvaluator(evaluator), chance, budget

    def search(self, samples: SampledStates, moves: list[int]) -> TreeSearchResult:
        rows: list[list[float]] = []
        while len(rows) < _PRIOR_SAMPLES and not (rows and self._budget.fraction_used() >= 1):
            rows.append([self.playout(samples[len(rows)], move, 0) for move in moves])
        entrants = list(map(Entrant, moves, map(fmean, zip(*rows, strict=True))))
        best = max(entrants, key=Entrant.estimate)
        if best.prior < 1:  # Otherwise it wins at once.
            best = race(
                entrants,
                lambda number, move: self.playout(samples[number], move, PLAYOUT_MOVES),
                self._budget,
            )
        playouts = sum(len(each.points) for each in entrants)
        return TreeSearchResult(best.move, best.estimate(), playouts)

    def playout(self, sample: State, move: int, length: int) -> float:
        """Return the mover's points after its move and up to `length` greedy ones."""
        state, evaluator, chance = sample.copy(), self._evaluator, self._chance
        state.play(move, chance)
        points, share, nodes = 0.0, 1.0, 1
        for _ in range(length):
            if state.result or (isinstance(state, SimultaneousState) and len(state.movers()) > 1):
                break
            points += share * (1 - _LAMBDA) * evaluator.win_probability(state, sample.to_move)
            share *= _LAMBDA
            nodes += len(state.moves()) + 1
            state.play(best_next_move(state, evaluator, chance), chance)
        self._budget.count(nodes)
        return points + share * evaluator.win_probability(state, sample.to_move)
