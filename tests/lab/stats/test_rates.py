"""Telling a real difference of win rates from noise."""

import numpy as np

from duelhall_lab.stats.rates import Rate, significant


def test_noise_is_seldom_taken_for_a_difference_and_a_real_one_is_found():
    rng = np.random.default_rng(2)

    def alarms(shift):
        runs = rng.binomial(2000, [[0.5] * 67, [0.5 + shift] + [0.5] * 66])
        return significant([Rate(a, 2000).z_against(Rate(b, 2000)) for a, b in runs.T])

    assert 0.01 < np.mean([any(alarms(0)) for _ in range(400)]) < 0.08
    assert alarms(0.1)[0]
