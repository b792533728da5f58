"""The sequential probability ratio test."""

import itertools
import math
from functools import cache
from random import Random

import numpy as np
import pytest
from scipy import optimize, stats

from duelhall import DuelhallError
from duelhall_lab import Sprt
from duelhall_lab.stats.pair_scores import PAIR_SCORES, expected_score


def test_outright_pairs_get_walds_own_ratio():
    p0, p1 = expected_score(0), expected_score(20)
    wald = 60 * math.log(p1 / p0) + 40 * math.log((1 - p1) / (1 - p0))
    assert Sprt().llr([40, 0, 0, 0, 60]) == pytest.approx(wald)
    assert Sprt().limits == pytest.approx((-2.944, 2.944), abs=1e-3)


def test_the_ratio_is_that_of_the_likeliest_distributions():
    pairs = np.array([12, 30, 101, 44, 19])

    def likeliest(mean):
        rows = optimize.LinearConstraint([[1] * 5, PAIR_SCORES], [1, mean], [1, mean])
        found = optimize.minimize(
            lambda p: -pairs @ np.log(p), [0.2] * 5, bounds=[(1e-6, 1)] * 5, constraints=rows
        )
        return -found.fun

    expected = likeliest(expected_score(20)) - likeliest(0.5)
    assert Sprt().llr(pairs.tolist()) == pytest.approx(expected, abs=1e-3)


def verdicts(verdict_on, difference, level, runs):
    """Yield the verdicts of simulated duels in which the share `level` of the pairs are tied."""
    rng, edge = Random(difference), expected_score(difference) - 0.5
    chances = [(1 - level) / 2 - edge, 0, level, 0, (1 - level) / 2 + edge]
    bounds = list(itertools.accumulate(chances))
    for _ in range(runs):
        pairs = [0] * 5
        while not (verdict := verdict_on(tuple(pairs))):
            pairs[rng.choices(range(5), cum_weights=bounds)[0]] += 1
        yield verdict


@pytest.mark.parametrize(
    ("sprt", "level", "runs"),
    [
        (Sprt(0, 100, alpha=0.05, beta=0.2), 0.5, 600),
        pytest.param(Sprt(), 0.5, 300, marks=pytest.mark.slow),
        pytest.param(Sprt(), 0.9, 600, marks=pytest.mark.slow),
    ],
)
def test_the_sprt_errs_as_often_as_it_says(sprt, level, runs):
    verdict_on = cache(sprt.verdict)  # The duels pass through many of the same counts.
    for truth, wrong, rate in [(sprt.elo0, "H1", sprt.alpha), (sprt.elo1, "H0", sprt.beta)]:
        errors = list(verdicts(verdict_on, truth, level, runs)).count(wrong)
        assert rate * runs / 4 <= errors <= stats.binom.ppf(0.99, runs, rate)


@pytest.mark.parametrize("terms", [(5, 5), (0, math.nan), (0, 5000), (0, 5, 0), (0, 5, 0.1, 0.5)])
def test_a_test_that_cannot_end_is_refused(terms):
    with pytest.raises(DuelhallError, match="the SPRT's"):
        Sprt(*terms)
