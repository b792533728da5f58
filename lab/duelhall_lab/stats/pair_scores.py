"""A duel's score, its confidence interval, and the rating difference that it implies.

The two games of a pair share a deal, so the pair is the sample. `pairs` is five counts: the pairs
in which the first bot took 0, 1/2, 1, 1 1/2 and 2 points.
"""

import math
from collections.abc import Mapping, Sequence

from duelhall_lab.stats.beta import beta_quantile

PAIR_SCORES = (0, 0.25, 0.5, 0.75, 1)

_TAIL_PROBABILITY = 0.025


def elo(score: float) -> float:
    """Return the rating difference at which this score is expected."""
    if score in (0, 1):
        return math.inf if score else -math.inf
    return 400 * math.log10(score / (1 - score))


def expected_score(difference: float) -> float:
    return 1 / (1 + 10 ** (-difference / 400))


def score_interval(pairs: Sequence[int]) -> tuple[float, float]:
    """Return 95% bounds on the mean score, which hold even for a few pairs or a clean sweep."""
    return mean_interval(dict(zip(PAIR_SCORES, pairs, strict=True)))


def mean_interval(counts: Mapping[float, int]) -> tuple[float, float]:
    """Return 95% bounds on the mean of scores from 0 to 1, given how often each was seen."""
    return _lower_bound(counts), 1 - _lower_bound({1 - score: n for score, n in counts.items()})


def _lower_bound(counts: Mapping[float, int]) -> float:
    """Return a low quantile of the mean score under Dirichlet weights, with one score of 0 added.

    A beta distribution with the same mean and variance stands in for that of the mean score. If
    every score is 0 or 1, this is exactly the Clopper-Pearson bound.
    """
    weight = sum(counts.values()) + 1
    mean = sum(count * score for score, count in counts.items()) / weight
    if mean == 0:
        return 0
    square = sum(count * score**2 for score, count in counts.items()) / weight
    size = mean * (1 - mean) * (weight + 1) / (square - mean**2) - 1
    return beta_quantile(mean * size, (1 - mean) * size, _TAIL_PROBABILITY)
