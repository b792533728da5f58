"""A duel's rating difference and confidence interval."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from duelhall_lab.stats.beta import beta_quantile
from duelhall_lab.stats.pair_scores import PAIR_SCORES, elo, expected_score, score_interval

# The chances of a pair's five scores.
SHAPES = {
    "even": [0.25, 0, 0.5, 0, 0.25],
    "the deal decides": [0.02, 0, 0.93, 0, 0.05],
    "drawish": [0.02, 0.13, 0.6, 0.2, 0.05],
    "lopsided": [0.003, 0.002, 0.09, 0.005, 0.9],
}


@pytest.mark.parametrize("a", [0.5, 1, 7.3, 400, 10**6, 10**9])
@pytest.mark.parametrize("b", [1, 1.2, 9, 555.5, 10**6, 10**9])
def test_the_beta_quantile_agrees_with_scipy(a, b):
    precision = 1e-11 if max(a, b) < 1000 else 1e-5
    assert beta_quantile(a, b, 0.025) == pytest.approx(
        stats.beta.ppf(0.025, a, b), rel=precision, abs=0
    )


def test_the_rating_scale():
    assert [elo(score) for score in (0, 0.5, 1)] == [-math.inf, 0, math.inf]
    assert (elo(10 / 11), elo(0.75), elo(0.36)) == pytest.approx((400, 190.85, -99.95), abs=0.01)
    assert expected_score(elo(0.61)) == pytest.approx(0.61)


@pytest.mark.parametrize(("won", "lost"), [(0, 10), (10, 0), (1, 1), (7, 13), (530, 470)])
def test_outright_pairs_get_the_clopper_pearson_interval(won, lost):
    exact = stats.binomtest(won, won + lost).proportion_ci()
    assert score_interval([lost, 0, 0, 0, won]) == pytest.approx(tuple(exact))


def test_many_pairs_get_the_normal_interval():
    pairs = [500, 2000, 5000, 1800, 700]
    sample = np.repeat(PAIR_SCORES, pairs)
    expected = stats.norm.interval(0.95, sample.mean(), stats.sem(sample))
    assert score_interval(pairs) == pytest.approx(expected, abs=1e-4)


def test_level_pairs_narrow_the_interval_but_never_close_it():
    assert score_interval([0] * 5) == (0, 1)
    low, high = score_interval([0, 0, 100, 0, 0])
    assert score_interval([25, 0, 50, 0, 25])[0] < 0.45 < low < 0.49 < 0.51 < high


@pytest.mark.parametrize("chances", SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize("pairs", [3, 10, 100, pytest.param(1000, marks=pytest.mark.slow)])
def test_the_interval_covers_the_true_score(chances, pairs):
    truth = np.dot(chances, PAIR_SCORES)
    tallies = np.random.default_rng(pairs).multinomial(pairs, chances, 3000).tolist()
    counts = Counter(map(tuple, tallies))
    hits = [low <= truth <= high for low, high in map(score_interval, counts)]
    covered = np.average(hits, weights=list(counts.values()))
    assert 0.94 <= covered <= (0.975 if pairs == 1000 else 1)
