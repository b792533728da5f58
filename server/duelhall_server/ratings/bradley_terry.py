"""The Bradley-Terry model, which finds the strengths that best explain a season's games."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duelhall_server.ratings.glicko import CENTRE

Matrix = NDArray[np.float64]

_RATING_SCALE = 400 / math.log(10)  # Rating points for each unit of log-odds.

# A weak prior, without which a bot that never lost would have no finite strength.
_PRIOR_DEVIATION = 800.0

# How far a bot's new version may be expected to lie from its earlier ones.
_VERSION_DEVIATION = 150.0

# A score against one owner counts in full up to this many standard deviations above what the fit
# expects. What lies beyond adds nothing (Huber's rule), so thrown games lift a player little.
_MAX_SURPRISE = 1.5


class Fit(NamedTuple):
    """Each player's fitted strength, on the scale of ratings."""

    ratings: Matrix
    lows: Matrix
    highs: Matrix
    """The upper ends of the 95% intervals, whose lower ends are `lows`."""

    def expected(self) -> Matrix:
        """Return a matrix of each player's expected score against each other player."""
        return _expected_scores((self.ratings - CENTRE) / _RATING_SCALE)


def fit(
    points: Matrix, owners: Sequence[int], successors: Mapping[int, int], weight: float = 1
) -> Fit:
    """Fit strengths, centred on 1500, to `points[a, b]`, the points that a took from b.

    The last players are earlier versions of bots, each held near the player that `successors` maps
    it to. They take part in the fit, but are not returned. Each game counts as `weight` of an
    independent one.
    """
    ranked, prior = len(points) - len(successors), _prior_precision(len(points), successors)
    owned_by = np.equal.outer(owners, np.unique(owners)).astype(float)
    strengths = np.zeros(len(points))
    for _ in range(200):  # Newton's method, in steps short enough not to overshoot.
        expected = _expected_scores(strengths)
        counted = weight * points * _pair_weights(points, expected, owned_by)
        games = counted + counted.T
        information = games * expected * expected.T
        curvature = np.diag(information.sum(axis=1)) - information + prior
        slope = (counted - games * expected).sum(axis=1) - prior @ strengths
        step = np.linalg.solve(curvature, slope)
        strengths += step / max(1, longest := np.abs(step).max())
        if longest < 1e-5:
            break
    # Only differences are known, so each is measured from the mean of those ranked.
    centring = np.eye(ranked) - 1 / ranked
    covariance = centring @ np.linalg.inv(curvature)[:ranked, :ranked] @ centring
    deviations = _RATING_SCALE * np.sqrt(np.abs(np.diag(covariance)))
    ratings = CENTRE + _RATING_SCALE * (centring @ strengths[:ranked])
    ends = np.array([_interval(n, counted, strengths, prior, curvature) for n in range(ranked)])
    return Fit(ratings, ratings + deviations * ends[:, 0], ratings + deviations * ends[:, 1])


def _prior_precision(players: int, successors: Mapping[int, int]) -> Matrix:
    """Return the precision matrix of what is assumed before any game."""
    prior = np.eye(players) * (_RATING_SCALE / _PRIOR_DEVIATION) ** 2
    for old, new in successors.items():
        tie = (_RATING_SCALE / _VERSION_DEVIATION) ** 2
        prior[old, old] = 0
        prior[np.ix_([old, new], [old, new])] += [[tie, -tie], [-tie, tie]]
    return prior


def _expected_scores(strengths: Matrix) -> Matrix:
    odds_against: Matrix = np.exp(strengths[None, :] - strengths[:, None])
    return 1 / (1 + odds_against)


def _pair_weights(points: Matrix, expected: Matrix, owned_by: Matrix) -> Matrix:
    """Return how much each pair's games count: less, if one did far too well against an owner."""
    games = points + points.T
    excess = (points - games * expected) @ owned_by
    # The 1 keeps a single upset from looking like a pattern.
    allowed = _MAX_SURPRISE * np.sqrt((games * expected * expected.T) @ owned_by + 1)
    weights = (allowed / np.maximum(excess, allowed)) @ owned_by.T
    both_ways: Matrix = np.minimum(weights, weights.T)
    return both_ways


def _interval(
    player: int, points: Matrix, strengths: Matrix, prior: Matrix, curvature: Matrix
) -> Matrix:
    """Return the ends of a player's 95% interval, in standard deviations from its strength.

    They come from the shape of its likelihood. With a symmetric interval, a player who had won
    every game would have a very low end, and would raise it by losing one.
    """
    games = points[player] + points[:, player]
    met = games > 0
    grid = np.linspace(-6, 6, 61)
    shifts = grid / math.sqrt(curvature[player, player])
    log_normaliser = (
        np.logaddexp((strengths[player] + shifts)[:, None], strengths[met]) @ games[met]
    )
    prior_penalty = shifts * (prior[player] @ strengths + shifts * prior[player, player] / 2)
    log_density = shifts * points[player].sum() - log_normaliser - prior_penalty
    density = np.exp(log_density - log_density.max())
    ends: Matrix = np.interp([0.025, 0.975], (density.cumsum() - density / 2) / density.sum(), grid)
    return ends
