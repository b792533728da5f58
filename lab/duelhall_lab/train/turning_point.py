"""Finds the turning point: the game by which a learner first outperforms its opponent."""

import math
import statistics
from collections.abc import Sequence
from itertools import accumulate

from duelhall_games import Json

WINDOW = 10
_CONFIDENCE = 0.9


def outperforms(points: Sequence[float]) -> bool:
    """Return whether these points beat the opponent's, by an exact permutation test at 90%."""
    wins, losses = points.count(1), points.count(0)
    as_good = sum(math.comb(wins + losses, more) for more in range(wins, wins + losses + 1))
    return as_good <= (1 - _CONFIDENCE) * (1 << wins + losses)


def turning_point(points: Sequence[float]) -> int | None:
    """Return the number of the game that ends the first ten in which the learner outperforms."""
    ends = range(WINDOW, len(points) + 1)
    return next((end for end in ends if outperforms(points[end - WINDOW : end])), None)


def summarise_turning_points(tests: Sequence[Sequence[float]]) -> Json:
    """Return a row of the table of turning points, given each test's points.

    Low, high and mean cover the tests that have one. The median counts the others as later, and
    it and the bounds of its 95% interval are None if they lie beyond the last game.
    """
    found = [turning_point(points) for points in tests]
    turned = [game for game in found if game]
    ordered = sorted(game or math.inf for game in found)
    median, (median_low, median_high) = statistics.median(ordered), _median_interval(ordered)
    return {
        "tests": len(tests),
        "low": min(turned, default=None),
        "high": max(turned, default=None),
        "mean": round(statistics.fmean(turned), 1) if turned else None,
        "median": _if_reached(median),
        "median_low": _if_reached(median_low),
        "median_high": _if_reached(median_high),
        "never": len(tests) - len(turned),
        "won": round(statistics.fmean(points.count(1) for points in tests), 1),
    }


def _median_interval(ordered: Sequence[float]) -> tuple[float, float]:
    """Return 95% bounds on the true median, by the sign test. They take six values or more."""
    count = len(ordered)
    tails = accumulate(math.comb(count, below) for below in range(count))
    rank = sum(40 * tail <= 1 << count for tail in tails)
    return (ordered[rank - 1], ordered[-rank]) if rank else (WINDOW, math.inf)


def _if_reached(game: float) -> float | None:
    return None if game == math.inf else game
