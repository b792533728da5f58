"""Chooses among moves by racing: a move is simulated only until it is clearly behind."""

import math
from statistics import fmean

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.tree_search import TreeSearch, TreeSearchResult

_FIRST_CHECK = 8
_STANDARD_ERRORS = 2.5

# The samples so far may all have missed a rare event, so one gap of this size is assumed.
_UNSEEN_GAP = 0.15

# A move that cannot be more than this much better than the leader is not worth more time.
_TOLERANCE = 0.003


def race(
    search: TreeSearch, samples: SampledStates, moves: list[int], budget: Budget
) -> TreeSearchResult:
    """Return the best move when no other is left in the race, or when the budget is spent."""
    points: dict[int, list[float]] = {move: [] for move in moves}
    next_check = _FIRST_CHECK
    for count, trial in enumerate(search.trials(samples, moves), 1):
        for move in moves:
            points[move].append(trial[move])
        if count == next_check:
            next_check += next_check // 4
            leader = _leader(moves, points)
            moves[:] = [m for m in moves if m == leader or _may_beat(points[m], points[leader])]
        if len(moves) == 1 or budget.fraction_used() >= 1:
            break
    best, simulations = _leader(moves, points), sum(len(each) - 1 for each in points.values())
    return TreeSearchResult(best, fmean(points[best]), simulations)


def _leader(moves: list[int], points: dict[int, list[float]]) -> int:
    return max(moves, key=lambda move: sum(points[move]))


def _may_beat(points: list[float], leader_points: list[float]) -> bool:
    """Return whether a move may yet prove better than the leader, from their points in pairs."""
    count, gap = len(points), fmean(leader_points) - fmean(points)
    squares = math.dist(points, leader_points) ** 2 - count * gap**2 + _UNSEEN_GAP**2
    return _STANDARD_ERRORS * math.sqrt(squares / (count - 1) / count) - gap > _TOLERANCE
