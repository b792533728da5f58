"""Bradley-Terry: the strengths that best explain all of a season's games at once."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duelhall_server.ladders.glicko import CENTRE, VERSION_DEVIATION

Matrix = NDArray[np.float64]

_POINTS = 400 / math.log(10)

# A weak prior, without which a bot that never lost would have no finite strength.
_PRIOR_DEVIATION = 800.0


class Fit(NamedTuple):
    ratings: Matrix
    deviations: Matrix

    def expected(self) -> Matrix:
        """Each row's score against each column."""
        return _expected((self.ratings - CENTRE) / _POINTS)


def fit(points: Matrix, ranked: int, successors: Mapping[int, int]) -> Fit:
    """`points[a, b]` is what a took from b. The first `ranked` are returned, centred on 1500.

    The others are earlier versions, each held near the one of its `successors`.
    """
    games = points + points.T
    prior = np.eye(len(points)) * (_POINTS / _PRIOR_DEVIATION) ** 2
    for old, new in successors.items():
        tie = (_POINTS / VERSION_DEVIATION) ** 2
        prior[old, old] = 0
        prior[np.ix_([old, new], [old, new])] += [[tie, -tie], [-tie, tie]]
    strengths = np.zeros(len(points))
    for _ in range(200):  # Newton's method, in steps short enough not to overshoot.
        expected = _expected(strengths)
        weights = games * expected * expected.T
        curvature = np.diag(weights.sum(axis=1)) - weights + prior
        step = np.linalg.solve(
            curvature, (points - games * expected).sum(axis=1) - prior @ strengths
        )
        strengths += step / max(1, longest := np.abs(step).max())
        if longest < 1e-8:
            break
    # Only differences are known, so each is measured from the mean of those ranked.
    centring = np.eye(ranked) - 1 / ranked
    covariance = centring @ np.linalg.inv(curvature)[:ranked, :ranked] @ centring
    deviations = np.sqrt(np.abs(np.diag(covariance)))
    return Fit(CENTRE + _POINTS * (centring @ strengths[:ranked]), _POINTS * deviations)


def _expected(strengths: Matrix) -> Matrix:
    odds_against: Matrix = np.exp(strengths[None, :] - strengths[:, None])
    return 1 / (1 + odds_against)
