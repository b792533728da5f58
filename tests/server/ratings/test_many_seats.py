"""Ratings and marks for matches of three or more seats."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openskill.models import BradleyTerryFull

from benchmarks import tactics
from benchmarks.season import Season
from benchmarks.seat_ratings import accuracy
from duelhall_server.ratings import marks
from duelhall_server.ratings.glicko import Rating
from duelhall_server.ratings.rules import FinishedMatch, RatedPlayer, RatingRecord, rate_match

NOW = datetime(2030, 1, 1, tzinfo=UTC)
SETTLED = RatingRecord(Rating(1500, 60), NOW)
NEW = RatingRecord()


def rate(records, ranks, left_turns=(), owners=range(8)):
    match = FinishedMatch(ranks, "points", 30, NOW, dict(left_turns))
    return [change.after for change in rate_match(list(map(RatedPlayer, owners, records)), match)]


def points(records):
    return [record.rating.rating for record in records]


def test_the_changes_are_openskill_s_for_the_whole_match_at_the_weight_of_its_size():
    before = [Rating(1700, 80), Rating(1500, 350), Rating(1450, 60), Rating(1300, 120)]
    model, ranks = BradleyTerryFull(beta=110, tau=0), [3, 1, 4, 2]
    teams = model.rate([[model.rating(each.rating, each.deviation)] for each in before], ranks)
    due = [
        old.rating + 0.6 * (new.mu - old.rating) for old, (new,) in zip(before, teams, strict=True)
    ]
    assert points(rate(map(RatingRecord, before), ranks)) == pytest.approx(due)


def test_equals_who_share_a_rank_get_the_same_and_points_are_neither_made_nor_lost():
    first, second, third, last = points(rate([SETTLED] * 4, [1, 2, 2, 4]))
    assert first > 1500 > last and [second, third, first + last] == pytest.approx(
        [1500, 1500, 3000]
    )


@settings(max_examples=30)
@given(
    st.lists(st.builds(Rating, st.floats(-1000, 4000), st.floats(30, 350)), min_size=3, max_size=8)
)
def test_last_place_never_raises_a_rating_or_its_low_end(before):
    after = rate(map(RatingRecord, before), range(1, len(before) + 1))
    assert all(each.played_at == NOW and 0 < each.rating.deviation <= 350 for each in after)
    assert after[-1].rating.rating <= before[-1].rating + 1e-9
    assert after[-1].rating.low <= before[-1].low + 1e-9


def test_a_newcomer_who_leaves_at_once_gives_nothing_and_the_others_still_count():
    winner, second, leaver = points(rate([SETTLED, SETTLED, NEW], [1, 2, 3], {2: 3}))
    assert winner - 1500 == pytest.approx(1500 - second) and winner > 1505 and leaver < 1400
    for third, turn in [(NEW, 4), (SETTLED, 0)]:
        assert points(rate([SETTLED, SETTLED, third], [1, 2, 3], {2: turn}))[0] > winner + 3


def test_any_number_of_wins_give_about_one_deviation_from_each_owner():
    farmer = SETTLED
    for _ in range(300):
        farmer = rate([farmer, NEW, NEW], [1, 2, 3])[0]
    assert 2 < (farmer.rating.rating - 1500) / farmer.rating.deviation < 2.2
    assert (
        points(rate([farmer, NEW, NEW], [1, 2, 3], owners=[0, 8, 9]))[0] > farmer.rating.rating + 4
    )


def test_marks_count_whole_matches_and_widen_for_the_pairs_of_one_match(monkeypatch):
    season = Season(1, seats=4)
    for owner in range(4):
        season.enter(owner, 0)
    for _ in range(30):
        season.play_round()
    weighted = season.marks()["bot0"]
    monkeypatch.setattr(marks, "pair_weight", lambda _: 1)
    naive = season.marks()["bot0"]
    assert weighted.games == 30
    assert (weighted.high - weighted.low) / (naive.high - naive.low) == pytest.approx(
        1.29, abs=0.02
    )


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "seasons"), [(3, 4), (4, 3), (8, 1)])
def test_ratings_and_marks_order_bots_of_known_strength_and_their_ranges_hold_it(seats, seasons):
    found = accuracy(seats, range(seasons), rounds=60)
    assert min(found.order, found.marks_order) > 0.97 and 45 < found.deviation < 75
    assert min(found.covered, found.marks_covered) > 0.85 and 0.85 < found.slope < 1.3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tactic", "most"),
    [(tactics.has_three_bots_resign_at_once, 25), (tactics.has_three_bots_throw_games, 75)],
)
def test_a_friend_s_bots_give_little_at_three_seats(tactic, most):
    fair, tried = (tactics.mean_outcome(each, range(3), 3) for each in (tactics.honest, tactic))
    assert tried.live_points - fair.live_points < most
    assert tried.marks_points - fair.marks_points < most
