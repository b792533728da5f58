"""What a match may and may not do to the live ratings."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.long_ladder import extremes
from duelhall_server.ratings.glicko import Rating
from duelhall_server.ratings.rules import FinishedMatch, RatedPlayer, RatingRecord, rate_match
from tests.support.ratings import lose
from tests.support.scenarios import connect_guest
from tests.support.wire import concede, start_match

NOW = datetime(2030, 1, 1, tzinfo=UTC)
LADDER = "/ladders/tic-tac-toe-open"
SETTLED = RatingRecord(Rating(1300, 60), NOW)
ratings = st.builds(Rating, st.floats(-1000, 4000), st.floats(30, 350), st.floats(0.03, 0.1))


def records_after_win(winner, loser, owner=2, reason="line", turns=9, at=NOW):
    """Return both records after a match that the first has won."""
    changes = rate_match(
        [RatedPlayer(1, winner), RatedPlayer(owner, loser)],
        FinishedMatch((1, 2), reason, turns, at),
    )
    return [change.after for change in changes]


async def standings(server):
    return {row["name"]: row for row in (await server.get(LADDER))["standings"]}


@given(ratings, ratings)
def test_no_loss_raises_a_rating_or_its_low_end(winner, loser):
    _, after = records_after_win(RatingRecord(winner), RatingRecord(loser))
    assert after.rating.rating <= loser.rating + 1e-9 and after.rating.low <= loser.low + 1e-9


@pytest.mark.parametrize("reason", ["resignation", "timeout"])
def test_a_newcomer_who_forfeits_at_once_loses_points_and_gives_none(reason):
    winner, loser = records_after_win(SETTLED, RatingRecord(), reason=reason, turns=3)
    assert winner.rating == SETTLED.rating and loser.rating.rating < 1400
    for loser, turns in [(RatingRecord(), 4), (SETTLED, 0)]:
        assert records_after_win(SETTLED, loser, reason=reason, turns=turns)[0].rating.rating > 1300


def test_any_number_of_wins_over_one_owner_give_no_more_than_the_deviation():
    farmer = SETTLED
    for _ in range(1000):
        farmer, _ = records_after_win(farmer, RatingRecord())
    assert 1360 <= farmer.rating.rating < 1365
    assert (
        records_after_win(farmer, RatingRecord(), owner=3)[0].rating.rating
        > farmer.rating.rating + 5
    )


def test_a_newcomer_who_only_beats_one_owner_stays_provisional():
    farmer = RatingRecord()
    for _ in range(1000):
        farmer, _ = records_after_win(farmer, RatingRecord())
    assert farmer.rating.deviation > 200


def test_the_limit_on_one_owner_does_not_distort_honest_ratings():
    rng, strengths = random.Random(1), [-450, -150, 150, 450]
    records = [RatingRecord()] * 4
    for _ in range(4000):
        one, other = rng.sample(range(4), 2)
        if rng.random() > 1 / (1 + 10 ** ((strengths[other] - strengths[one]) / 400)):
            one, other = other, one
        sides = [RatedPlayer(one, records[one]), RatedPlayer(other, records[other])]
        changes = rate_match(sides, FinishedMatch((1, 2), "line", 9, NOW))
        records[one], records[other] = (change.after for change in changes)
    assert [r.rating.rating - 1500 for r in records] == pytest.approx(strengths, abs=120)


@pytest.mark.slow
def test_two_equal_bots_keep_sane_ratings_after_the_volatility_has_reached_its_cap():
    # From a newcomer's volatility it is a long way to the cap, which the benchmark goes.
    lowest, highest, volatility = extremes([0, 0], Rating(volatility=0.097), 25_000, seed=1)
    assert volatility == 0.1 and 1000 < lowest < highest < 2000


@pytest.mark.parametrize(("level", "net"), [(300, 0.4), (1100, 0), (1900, 0), (2700, -0.4)])
def test_only_far_from_the_centre_do_matches_pull_a_ladder_back_to_it(level, net):
    equal = RatingRecord(Rating(level, 60))
    total = sum(record.rating.rating for record in records_after_win(equal, equal))
    assert total - 2 * level == pytest.approx(net, abs=0.02)


def test_each_whole_idle_day_widens_the_deviation_going_into_a_match():
    def rating_going_in(**idle):
        match = FinishedMatch((1, 2), "line", 9, NOW + timedelta(**idle))
        return rate_match([RatedPlayer(1, SETTLED), RatedPlayer(2, SETTLED)], match)[0].before

    assert rating_going_in(hours=23) == SETTLED.rating
    assert rating_going_in(days=30) == SETTLED.rating.after_idling(30) != SETTLED.rating


async def test_an_idle_leader_becomes_provisional_and_follows_those_who_play(server):
    one, two = await server.pair()
    await lose(two, one)
    server.sql("UPDATE ratings SET deviation = 60")
    assert list(await standings(server)) == ["one", "two"]
    long_ago = f"{datetime.now(UTC) - timedelta(days=100, hours=12):%Y-%m-%d %H:%M:%S}.000000"
    server.sql(f"UPDATE ratings SET played_at = '{long_ago}' WHERE rating > 1500")
    active, idle = (await standings(server)).values()
    assert (active["name"], active["deviation"], idle["provisional"]) == ("two", 60, True)
    assert idle["deviation"] == pytest.approx(120.3, abs=0.1)


async def test_a_match_ends_though_it_cannot_be_rated(server, caplog):
    one, two = await server.pair()
    await lose(two, one)
    server.sql("UPDATE ratings SET rating = (rating - 1500) * 3000")
    before = await standings(server)
    match = await lose(one, two)
    assert (await server.get(f"/matches/{match}"))["result"]["reason"] == "resignation"
    assert (await standings(server))["one"]["rating"] == before["one"]["rating"]
    assert "could not be rated" in caplog.text


async def test_a_guest_moves_no_rating_by_a_challenge_the_queue_or_an_invitation(server):
    member, visitor = await server.connect("member"), await connect_guest(server)
    await visitor.must("challenge", opponent="member", game="tic-tac-toe", rated=True)
    assert not (await member.expect("challenged"))["rated"]
    _, (challenged, _) = await start_match(member, visitor, "tic-tac-toe", rated=True)
    offer = {"game": "tic-tac-toe", "rated": True}
    invitation = (await server.http("POST", "/invitations", offer, by="member")).json()["id"]
    for socket in (member, visitor):
        await socket.must("queue", game="tic-tac-toe")
        await socket.must("attend", invitation=invitation)
    for state in [challenged, *[await visitor.expect("state", turn=0, result=None) for _ in "ab"]]:
        assert not state["rated"]
        await visitor.must("resign", match=state["match"])
    assert await standings(server) == {}


async def test_accounts_that_resign_at_once_lift_nobody_and_deleted_ones_are_not_ranked(server):
    farmer = await server.connect("farmer")
    for number in range(3):
        await concede(await server.connect(f"straw{number}"), farmer, "tic-tac-toe", rated=True)
        await server.http("POST", "/me/deletion", {"password": "long enough"}, by=f"straw{number}")
    (row,) = (await standings(server)).values()
    assert (row["name"], row["rating"], row["deviation"]) == ("farmer", 1500, 350)


async def test_one_owner_s_bots_share_one_limit_which_a_restart_does_not_lift(server):
    await lose(await server.connect("rival"), await server.connect("farmer"))
    server.sql("UPDATE ratings SET rating = 1300, deviation = 60")
    for number in range(4):
        farmer, straw = await server.connect("farmer"), await server.bot(f"straw{number}", "friend")
        for _ in range(3):
            await lose(straw, farmer)
        await server.restart()
    assert 1360 <= (await standings(server))["farmer"]["rating"] < 1365


def test_agreed_draws_count_only_after_real_play_and_within_the_limit_for_one_owner():
    def after_draw(record, turns):
        sides = [RatedPlayer(1, record), RatedPlayer(2, RatingRecord(Rating(2200, 60), NOW))]
        return rate_match(sides, FinishedMatch((1, 1), "agreement", turns, NOW))[0].after

    assert after_draw(RatingRecord(), turns=3).rating == Rating()
    farmer = SETTLED
    for _ in range(200):
        farmer = after_draw(farmer, turns=4)
    assert 1360 <= farmer.rating.rating < 1375
