"""Who meets whom, and how players are ranked, in a round robin and in a knockout."""

from collections import Counter
from itertools import combinations

import pytest

from duelhall_server.tournaments.formats import Knockout, RoundRobin
from duelhall_server.tournaments.pairing import Fixture

RANKS = {"win": (1, 2), "loss": (2, 1)}


def game(first, second, outcome):
    return Fixture((first, second), "id", outcome=outcome, match_ranks=RANKS.get(outcome, (1, 1)))


def play_out(tournament, outcome):
    """Play every game and return them. `outcome` gives the result for whoever moves first."""
    games = []
    while due := tournament.due():
        players = [player for pairing in due for player in pairing.players]
        assert len(players) == len(set(players))
        for pairing in due:
            games.append(game(*pairing.next_seats, outcome(*pairing.next_seats)))
            tournament.add(games[-1])
    return games


def lower_wins(first, second):
    return "win" if first < second else "loss"


def ranking(tournament):
    return sorted(tournament.merits(), key=tournament.merits().get, reverse=True)


@pytest.mark.parametrize("games", [1, 2, 3])
@pytest.mark.parametrize("size", [2, 3, 6, 7, 12])
def test_in_a_round_robin_all_meet_all_and_move_first_equally(size, games):
    played = play_out(RoundRobin(range(size), games, []), lower_wins)
    met = Counter(tuple(sorted(each.players)) for each in played)
    assert met == dict.fromkeys(combinations(range(size), 2), games)
    firsts = Counter(each.players[0] for each in played)
    assert all(abs(2 * firsts[player] - games * (size - 1)) <= 1 for player in range(size))


def test_round_robin_ties_go_by_the_games_among_equals_and_then_sonneborn_berger():
    wins = [(0, 2), (0, 3), (1, 0), (1, 3), (2, 1), (3, 2)]
    direct = RoundRobin(range(4), 1, [game(*pair, "win") for pair in wins])
    assert ranking(direct) == [1, 0, 3, 2]
    # 1 and 2 drew, and have 1.5 each; 2 beat the leader and 1 beat the last.
    results = [
        (1, 2, "draw"),
        (2, 0, "win"),
        (0, 1, "win"),
        (1, 3, "win"),
        (3, 2, "win"),
        (0, 3, "win"),
    ]
    level = RoundRobin(range(4), 1, [game(*result) for result in results])
    assert ranking(level) == [0, 2, 1, 3] and level.merits()[2][:3] == (1.5, 0.5, 2.75)


@pytest.mark.parametrize("size", [2, 3, 5, 8, 11])
def test_in_a_knockout_the_best_seeds_get_the_byes_and_meet_last(size):
    tournament = Knockout(range(size), 2, [])
    played = play_out(tournament, lower_wins)
    first, *_ = rounds = list(tournament.rounds())
    byes = sorted(one for one, other in first if other is None)
    assert byes == list(range(2 * len(first) - size)) and rounds[-1] == [(0, 1)]
    assert len(played) == 2 * (size - 1) and ranking(tournament)[:2] == [0, 1]


def test_a_knockout_tie_goes_on_in_pairs_of_games_and_then_to_the_seed():
    outcomes = iter(["win", "win", "loss", "draw"])
    tournament = Knockout([7, 8], 2, [])
    assert len(play_out(tournament, lambda *_: next(outcomes))) == 4 and ranking(tournament) == [
        8,
        7,
    ]
    tournament = Knockout([7, 8], 2, [])
    assert len(play_out(tournament, lambda *_: "draw")) == 6 and ranking(tournament) == [7, 8]


def test_a_game_that_is_always_aborted_cannot_hold_a_tournament_for_ever():
    assert len(play_out(RoundRobin([1, 2], 2, []), lambda *_: "aborted")) == 3 + 2


def test_any_number_of_voided_games_is_played_again():
    voided = [game(1, 2, "void")] * 6
    assert len(play_out(Knockout([1, 2], 10, voided), lower_wins)) == 10


def test_whoever_is_knocked_out_ranks_below_all_who_are_still_in():
    tournament = Knockout(range(8), 1, [])
    # Half of the bracket is played out to its semi-final, while the other half has not begun.
    for winner, loser in [(0, 7), (3, 4), (0, 3)]:
        tournament.add(game(winner, loser, "win"))
    merits = tournament.merits()
    places = {p: 1 + sum(other > merits[p] for other in merits.values()) for p in merits}
    assert places == {0: 1, 1: 2, 2: 2, 5: 2, 6: 2, 3: 6, 4: 7, 7: 7}
    assert tournament.knocked_out() == {3, 4, 7}
