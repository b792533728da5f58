"""The Glicko-2 formula agrees with its paper's example, and stays within its limits."""

import pytest

from duelhall_server.ratings.glicko import Rating


def test_the_worked_example():
    games = [(Rating(1400, 30), 1), (Rating(1550, 100), 0), (Rating(1700, 300), 0)]
    after = Rating(1500, 200, 0.06).after(games)
    assert after.rating == pytest.approx(1464.05, abs=0.005)
    assert after.deviation == pytest.approx(151.52, abs=0.005)
    assert after.volatility == pytest.approx(0.059996, abs=5e-7)


def test_a_draw_between_equals_only_narrows_the_deviation():
    after = Rating().after([(Rating(), 0.5)])
    assert after.rating == 1500 and after.deviation < 350


def test_a_great_upset_raises_the_volatility():
    assert Rating(1000, 40).after([(Rating(2800, 40), 1)]).volatility > 0.06


def test_a_long_run_of_wins_stays_finite():
    winner, loser = Rating(), Rating()
    for _ in range(5000):
        winner, loser = winner.after([(loser, 1)]), loser.after([(winner, 0)])
    assert 1500 < winner.rating < 5000 and winner.deviation <= 350


def test_the_volatility_is_capped():
    assert Rating(1000, 40, 0.0999).after([(Rating(2800, 40), 1)] * 20).volatility == 0.1


def test_ratings_as_far_apart_as_they_can_be_are_still_rated():
    lowest, highest = Rating(-1000, 30, 0.1), Rating(4000, 30, 0.1)
    assert lowest.after([(highest, 0)]).rating == -1000 < lowest.after([(highest, 1)]).rating
    assert highest.after([(lowest, 1)]).rating == 4000 > highest.after([(lowest, 0)]).rating


def test_idle_periods_widen_the_deviation_as_in_the_paper():
    assert Rating(1800, 50).after_idling(1).deviation == pytest.approx(51.07, abs=0.01)
    assert Rating(1800, 50).after_idling(100).deviation == pytest.approx(115.60, abs=0.01)
    assert Rating(1800, 50).after_idling(10_000) == Rating(1800, 350)
