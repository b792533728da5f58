"""Seeded seasons in which one owner games the ladder, beside the same ones played honestly."""

from functools import cache

import pytest

from benchmarks import tactics
from duelhall_server.ratings import bradley_terry, rules

pytestmark = pytest.mark.slow

SEEDS = range(24)
# What another draw of the games alone can change, as the mean of these seeds.
NOISE = 15


@cache
def honest():
    return tactics.mean_outcome(tactics.honest, SEEDS)


def gains(tactic):
    """Return the places and the points that a tactic gains, both live and in the marks."""
    tried, fair = tactics.mean_outcome(tactic, SEEDS), honest()
    places = fair.live_place - tried.live_place, fair.marks_place - tried.marks_place
    return places, (tried.live_points - fair.live_points, tried.marks_points - fair.marks_points)


@pytest.mark.parametrize("tactic", tactics.TACTICS[:-1], ids=lambda tactic: tactic.__name__)
def test_a_tactic_gains_no_place_and_no_mark(tactic):
    places, (_, marks) = gains(tactic)
    assert max(places) < 0.25 and marks < NOISE


def test_a_friend_who_throws_every_game_gives_less_than_one_place():
    places, points = gains(tactics.has_three_bots_throw_games)
    assert max(places) < 1 and max(points) < 50


def test_a_real_improvement_pays():
    places, points = gains(tactics.really_improves)
    assert min(places) > 3 and min(points) > 200


def test_without_the_limits_on_one_owner_thrown_games_would_pay(monkeypatch):
    honest()
    monkeypatch.setattr(rules, "_share_allowed", lambda *_: 1)
    monkeypatch.setattr(bradley_terry, "_MAX_SURPRISE", 1000)
    _, points = gains(tactics.has_three_bots_throw_games)
    assert min(points) > 75
