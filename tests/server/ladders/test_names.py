"""A runner can tell a game's open ladders from those that pair bots, by their names alone."""

from duelhall_games import load_game
from duelhall_protocol.ladder_names import is_open_ladder
from duelhall_server.ladders.ladder import standard_ladders


def test_of_a_games_own_ladders_just_those_without_a_clock_are_recognised_as_open():
    ladders = standard_ladders(load_game("goofspiel"))
    assert len({ladder.seats for ladder in ladders}) > 1
    for ladder in ladders:
        assert is_open_ladder(ladder.name, ladder.game, ladder.seats) == (ladder.clock is None)
    assert not is_open_ladder("spring-open", "goofspiel", 2)
