"""The Bradley-Terry fit gives finite strengths and honest intervals, and never rewards a loss."""

import numpy as np

from duelhall_server.ratings.bradley_terry import fit


def test_the_fit_s_intervals_hold_the_true_strengths_as_often_as_they_say():
    rng, held = np.random.default_rng(5), []
    for _ in range(60):
        true = rng.normal(0, 200, 10)
        true += 1500 - true.mean()
        wins = np.triu(rng.binomial(20, 1 / (1 + 10 ** ((true[None] - true[:, None]) / 400))), 1)
        found = fit(wins + np.tril(20 - wins.T, -1).astype(float), range(10), {})
        held += list((found.lows < true) & (true < found.highs))
    assert 0.92 < np.mean(held) < 0.98


def test_a_clean_sweep_and_players_who_never_met_have_finite_strengths():
    points = np.zeros((4, 4))
    points[0, 1], points[2, 3] = 100_000, 1
    found = fit(points, range(4), {})
    assert np.isfinite(found).all() and list(np.argsort(-found.ratings)) == [0, 2, 3, 1]


def test_no_loss_raises_a_strength_or_its_low_end():
    """A clean sweep is the hard case, as its interval is the widest."""
    rng = np.random.default_rng(7)
    for lead in (0, 300, 2000):
        true = np.append(lead, rng.normal(0, 200, 5))
        wins = np.triu(rng.binomial(4, 1 / (1 + 10 ** ((true[None] - true[:, None]) / 400))), 1)
        points = wins + np.tril(4 - wins.T, -1).astype(float)
        before = fit(points, range(6), {})
        for rival in range(1, 6):
            (lost := points.copy())[rival, 0] += 1
            after = fit(lost, range(6), {})
            assert after.ratings[0] < before.ratings[0] and after.lows[0] < before.lows[0]
