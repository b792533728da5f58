"""The promises of a Swiss tournament, and of a round robin with three or more seats."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from duelhall_protocol.scoring import ranks_by_score
from duelhall_server.tournaments.formats import RoundRobin, Swiss
from duelhall_server.tournaments.pairing import Fixture
from duelhall_server.tournaments.swiss_pairing import pair_round


def by_chance(seed):
    rng = Random(seed)
    return lambda table: [rng.randrange(4) for _ in table]


def by_strength(table):
    return [-player for player in table]


def first_seat_wins(table):
    return [-seat for seat in range(len(table))]


def play_due(tournament, scores):
    """Play until nothing is due, and return the games. `scores` gives a table's, by seat."""
    games = []
    while due := tournament.due():
        for pairing in due:
            ranks = ranks_by_score(scores(table := pairing.next_seats))
            games.append(Fixture(table, "id", outcome="draw", match_ranks=ranks))
            tournament.add(games[-1])
    return games


def play_swiss(swiss, scores):
    games = []
    while (pair := swiss.next_round()) and (tables := pair()):
        swiss.add_round(tables)
        games += play_due(swiss, scores)
    return games


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


@pytest.mark.parametrize("seed", range(40))
def test_a_swiss_repeats_no_pairing_and_no_bye_and_balances_the_seats(seed):
    rng = Random(seed)
    size, games = rng.randrange(2, 41), rng.choice([1, 1, 1, 2, 3])
    swiss = Swiss(rng.sample(range(100), size), games, [])
    played = play_swiss(swiss, rng.choice([by_chance(seed), by_strength, first_seat_wins]))
    assert 2 ** (len(swiss.paired) - 1) < size <= 2 ** len(swiss.paired)
    for tables in swiss.paired:
        assert len({player for table in tables for player in table}) == size - size % 2
    assert set(meetings(game.players for game in played).values()) == {games}
    assert set(swiss.scored_byes().values()) == ({1} if size % 2 else set())
    firsts, seconds = (Counter(game.players[seat] for game in played) for seat in (0, 1))
    assert all(abs(firsts[each] - seconds[each]) <= 2 * (games % 2) for each in swiss.seeds)


def test_equal_scores_meet_and_the_strongest_of_32_is_alone_at_the_top():
    swiss = Swiss(range(32), 2, [])
    while pair := swiss.next_round():
        points = swiss.points()
        swiss.add_round(tables := pair())
        assert all(points[one] == points[other] for one, other in tables)
        play_due(swiss, by_strength)
    assert [sorted(table) for table in swiss.paired[0]] == [[n, n + 16] for n in range(16)]
    assert [player for player, points in swiss.points().items() if points == 10] == [0]


def test_a_far_rival_is_found_when_no_near_one_is_left():
    # Player 0 has met everybody but the last.
    earlier = [[(0, rival)] for rival in range(1, 39)]
    tables = pair_round({player: -player for player in range(40)}, earlier, 2, 2)
    assert sorted(tables[0]) == [0, 39] and len(tables) == 20


@pytest.mark.parametrize(
    ("size", "seats"), [(2, 2), (5, 2), (6, 2), (9, 2), (3, 3), (7, 3), (6, 3)]
)
def test_a_swiss_ends_when_no_further_round_can_be_paired(size, seats):
    swiss = Swiss(range(size), 1, [], seats, round_count=255)
    tables = [frozenset(game.players) for game in play_swiss(swiss, by_chance(size))]
    assert size // seats <= len(swiss.paired) <= 10 and len(set(tables)) == len(tables)
    assert max(swiss.scored_byes().values(), default=0) <= 1


def test_a_swiss_is_a_function_of_its_seeds_rounds_and_games():
    whole = Swiss(range(13), 1, [])
    games = play_swiss(whole, by_chance(1))
    for done in range(4):
        restarted = Swiss(range(13), 1, games[: 6 * done], paired=whole.paired[:done])
        assert not restarted.due() and restarted.next_round()() == whole.paired[done]
    games[0].outcome = "void"
    whole.reopen(games[0])
    for swiss in (whole, Swiss(range(13), 1, games, paired=whole.paired)):
        assert [pairing.players for pairing in swiss.due()] == [games[0].players]


def test_buchholz_breaks_a_tie_and_a_bye_adds_nothing_to_it():
    paired = [[(0, 2), (1, 3)], [(0, 4), (2, 1)]]
    swiss = Swiss(range(5), 1, [], paired=paired)
    play_due(swiss, first_seat_wins)
    merits = {player: merit[:2] for player, merit in swiss.merits().items()}
    assert merits == {0: (2, 2), 1: (1, 2), 2: (1, 3), 3: (1, 1), 4: (1, 2)}


@pytest.mark.parametrize(("size", "seats"), [(27, 3), (31, 3), (64, 4)])
def test_a_swiss_of_larger_tables_seats_close_scores_that_have_not_met(size, seats):
    swiss, scores = Swiss(range(size), 1, [], seats, round_count=4), by_chance(size)
    while pair := swiss.next_round():
        points = swiss.points()
        swiss.add_round(tables := pair())
        games = play_due(swiss, scores)
        assert len(games) == size // seats
    assert set(meetings(table for each in swiss.paired for table in each).values()) == {1}

    def mean_gap(pairs):
        return sum(abs(points[one] - points[other]) for one, other in pairs) / len(pairs)

    assert mean_gap(meetings(tables)) < 0.6 * mean_gap(meetings([range(size)]))
    uses = Counter(pair for each in swiss.paired for table in each for pair in enumerate(table))
    assert max(uses.values()) <= 3


@pytest.mark.parametrize("seats", [3, 4, 8])
@pytest.mark.parametrize("more", [0, 1, 2, 5, 9, 22])
def test_in_a_round_robin_of_larger_tables_all_meet_about_equally_often(seats, more):
    size = seats + more
    tournament = RoundRobin(range(size), seats, [], seats)
    games = play_due(tournament, by_strength)
    met = meetings({frozenset(game.players) for game in games})
    assert len(met) == size * (size - 1) // 2
    assert max(met.values()) - min(met.values()) <= 2
    assert len(games) // seats <= size * (size - 1) // 2
    uses = Counter(pair for game in games for pair in enumerate(game.players))
    assert len(uses) == size * seats and len(set(uses.values())) == 1
    assert max(range(size), key=tournament.merits().get) == 0


def test_the_schedule_of_larger_tables_never_changes():
    first, second, *_ = RoundRobin(range(9), 1, [], 3).rounds()
    assert (first, second) == ([(0, 1, 3), (4, 5, 7)], [(1, 2, 4), (5, 6, 8)])


def test_the_absent_come_last_and_score_nothing():
    played = Fixture((1, 2, 3, 4), "id", absent=[2], outcome="loss", match_ranks=[3, 1, 2])
    assert [played.points_of(player) for player in (1, 2, 3, 4)] == [1 / 3, 0, 1, 2 / 3]
    forfeited = Fixture((1, 2, 3), absent=[3])
    assert [forfeited.points_of(player) for player in (1, 2, 3)] == [0.75, 0.75, 0]
