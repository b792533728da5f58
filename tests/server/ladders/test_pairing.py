"""How a ladder chooses the next bots to play, and their seats."""

import random
import statistics
from collections import Counter
from itertools import islice, pairwise

import pytest

from benchmarks.pairing import as_a_ladder, at_random, games_needed
from duelhall_server.ladders.pairing import Contender, meet, next_table
from duelhall_server.ratings.glicko import Rating

MAX_WAIT_MS = 2000


def bot(number, rating=1500, deviation=60, **more):
    return Contender(number, more.pop("family", number), Rating(rating, deviation), **more)


def pair_next(everyone, now, free=None):
    """Make the next pair meet and return their ids, or None if nobody should play yet."""
    pair = next_table(everyone, free or everyone, 2, now, MAX_WAIT_MS)
    return pair and {each.id for each in meet(pair, now, random.Random(0))}


def test_the_nearest_opponent_is_chosen_and_then_the_most_uncertain():
    assert pair_next([bot(1), bot(2, 1900), bot(3, 1550), bot(4, 1200)], 0) == {1, 3}
    assert pair_next([bot(1), bot(2, 1520), bot(3, 1550, deviation=300)], 0) == {1, 3}


def test_two_who_have_just_met_wait_for_the_busy_ones_but_not_for_ever():
    everyone = [bot(number) for number in (1, 2, 3, 4)]
    assert pair_next(everyone, 0, free=everyone[:2]) == {1, 2}
    assert pair_next(everyone, 100, free=everyone[:2]) is None
    assert pair_next(everyone, 100 + MAX_WAIT_MS, free=everyone[:2]) == {1, 2}


def test_two_who_are_alone_never_wait():
    everyone = [bot(1), bot(2, 2500)]
    assert [pair_next(everyone, now) for now in range(5)] == [{1, 2}] * 5


def test_resting_bots_leave_each_other_alone_but_serve_a_newcomer():
    resting = [bot(1, rest_ms=1000), bot(2, rest_ms=1000)]
    assert pair_next(resting, 0) == {1, 2}
    assert pair_next(resting, 999) is None
    assert 3 in pair_next([*resting, bot(3)], 999)
    assert pair_next(resting, 1000) == {1, 2}


def test_one_owner_s_bots_are_never_paired():
    assert pair_next([bot(1, family=9), bot(2, family=9)], 10**9) is None


def test_over_a_season_nobody_starves_seats_balance_and_repeats_are_rare():
    """The field is odd in number, with one bot far stronger and one far weaker than the rest."""
    bots = [bot(number, 1500 + 20 * number) for number in range(13)] + [bot(13, 3000), bot(14, 0)]
    opponents, lead = {each.id: [] for each in bots}, Counter()
    for first, second in islice(as_a_ladder(bots, random.Random(1)), 1500):
        opponents[first.id].append(second.id)
        opponents[second.id].append(first.id)
        lead.update({(first.id, second.id): 1, (second.id, first.id): -1})
    assert min(map(len, opponents.values())) > 0.6 * 2 * 1500 / len(bots)
    assert max(lead.values()) <= 1 and 14 in opponents[13]
    repeats = sum(a == b for number in range(13) for a, b in pairwise(opponents[number]))
    assert repeats < 0.03 * sum(len(opponents[number]) for number in range(13))


@pytest.mark.slow
def test_pairing_finds_the_order_in_fewer_games_than_chance():
    ours, chance = (
        statistics.geometric_mean(games_needed(method, 400, seed) for seed in range(100, 116))
        for method in (as_a_ladder, at_random)
    )
    assert ours < 0.8 * chance


def test_a_table_takes_the_nearest_bots_of_different_owners():
    everyone = [bot(1), bot(2, 2100), bot(3, 1510, family=9), bot(4, 1520, family=9), bot(5, 1400)]
    assert [each.id for each in next_table(everyone, everyone, 3, 0, MAX_WAIT_MS)] == [1, 3, 5]
    assert next_table(everyone, everyone, 5, 10**9, MAX_WAIT_MS) is None


@pytest.mark.parametrize(("seats", "matches"), [(3, 300), (4, 200), (8, 60)])
def test_large_tables_starve_nobody_and_vary_seats_and_company(seats, matches):
    bots = [bot(number, 1500 + 20 * number, family=number // 2) for number in range(21)]
    sat, company = Counter(), {each.id: set() for each in bots}
    for table in islice(as_a_ladder(bots, random.Random(1), seats), matches):
        assert len({each.owner_key for each in table}) == len(table) == seats
        for seat, each in enumerate(table):
            sat[each.id, seat] += 1
            company[each.id] |= {other.id for other in table}
    for each in bots:
        counts = [sat[each.id, seat] for seat in range(seats)]
        assert sum(counts) > 0.6 * seats * matches / len(bots)
        assert max(counts) - min(counts) <= 4 and len(company[each.id]) > 10


def test_three_who_are_alone_take_each_seat_in_turn():
    bots = [bot(number) for number in range(3)]
    tables = islice(as_a_ladder(bots, random.Random(1), 3), 30)
    sat = Counter((each.id, seat) for table in tables for seat, each in enumerate(table))
    assert list(sat.values()) == [10] * 9
