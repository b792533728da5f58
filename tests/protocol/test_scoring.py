"""Points for a result, and Wilson's interval."""

import pytest
from scipy.stats import binomtest

from duelhall_protocol.scoring import points_for, wilson_interval


def test_a_win_is_one_point_and_a_draw_a_half():
    assert [points_for(0, winner) for winner in (0, None, 1)] == [1, 0.5, 0]


@pytest.mark.parametrize(("wins", "games"), [(0, 5), (3, 4), (5, 5), (530, 1000)])
def test_the_interval_agrees_with_scipy(wins, games):
    expected = binomtest(wins, games).proportion_ci(method="wilson")
    assert wilson_interval(wins, games) == pytest.approx(tuple(expected), abs=1e-4)


def test_no_games_say_nothing():
    assert wilson_interval(0, 0) == pytest.approx((0, 1))
