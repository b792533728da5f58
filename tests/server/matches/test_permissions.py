"""Which matches may be aborted, and who may have hints."""

from dataclasses import replace

import pytest

from duelhall_games import load_game
from duelhall_server.matches.log import Player, Setup, Start
from duelhall_server.matches.match import Match
from tests.server.matches.test_draws import refusal_of
from tests.server.matches.test_match_seats import moved, new_match, resigned
from tests.support.wire import start_match


def dealt(game_id, bots=(), **terms):
    game = load_game(game_id)
    players = tuple(Player(seat, f"p{seat}", "", None, is_bot=seat in bots) for seat in range(2))
    setup = Setup("m", game_id, "rules", game.options(), players, "ab" * 32, "c", None, **terms)
    return Match.deal(game, setup)


def may(match, seat=0):
    return match.state_for(seat, 0).get("may", [])


@pytest.mark.parametrize("game", ["checkers", "tic-tac-toe", "rock-paper-scissors"])
def test_a_seat_may_abort_a_game_without_a_deal_until_its_own_first_move(game):
    match = moved(dealt(game), 0)
    assert "abort" in may(match, 1) and match.abort_by(1, 0).match.ending.result.reason == "aborted"
    for late, seat in [(match, 0), (moved(match, 1), 0), (moved(match, 1), 1)]:
        assert "abort" not in may(late, seat)
        assert "too late" in refusal_of(Match.abort_by, late, seat).message


def test_the_first_move_of_a_rated_match_ends_every_right_to_abort():
    match = moved(dealt("checkers", ladder="checkers-open", challenge="c"), 0)
    assert "abort" not in may(match, 1) and refusal_of(Match.abort_by, match, 1)


@pytest.mark.parametrize("game", ["arcomage", "token-battle", "goofspiel"])
def test_no_player_can_abort_a_deal(game):
    assert "a deal" in refusal_of(Match.abort_by, dealt(game), 0).message
    assert may(dealt(game)) == ["offer_draw"]


def test_a_match_from_a_position_may_be_aborted_unless_a_seat_holds_a_secret():
    for game, is_allowed in [("checkers", True), ("arcomage", False)]:
        match = dealt(game)
        start = Start("earlier", 0, match.play.state.position())
        from_position = Match.deal(match.play.game, replace(match.setup, start=start))
        assert ("abort" in may(from_position)) == is_allowed


def test_nobody_can_abort_once_a_seat_has_left():
    assert refusal_of(Match.abort_by, resigned(new_match(3), 2), 0).code == "forbidden"


def test_a_rated_match_may_be_aborted_only_by_players_who_chose_each_other():
    assert may(dealt("checkers", ladder="checkers-open", challenge="c")) == ["offer_draw", "abort"]
    assert may(dealt("checkers", ladder="checkers-open")) == ["offer_draw"]


def test_a_hint_is_for_a_person_to_move_in_an_unrated_match_against_bots():
    assert "hint" in may(dealt("checkers", bots=[1]))
    assert "hint" not in may(dealt("checkers", bots=[0]), seat=1)
    for terms in [{}, {"bots": [0, 1]}, {"bots": [1], "ladder": "checkers-open"}]:
        assert "hint" not in may(dealt("checkers", **terms))


@pytest.mark.on_nodes
async def test_an_aborted_match_counts_for_nothing(server):
    (first, second), (state, _) = await start_match(*await server.pair(), "checkers", rated=True)
    await second.must("abort", match=state["match"])
    last = await first.ending(state["match"])
    assert last["result"] == {"winner": None, "reason": "aborted", "ranks": [1, 1]}
    assert not last["rated"] and not server.sql("SELECT * FROM ratings")
    assert await first.refused("abort", match=state["match"]) == "match_over"


async def test_only_aborts_of_rated_matches_are_limited(start_server):
    server = await start_server(no_rate_limits=False, rated_abort_rate="1 per day")
    one, two = await server.pair()
    for rated, code in [(False, None), (True, None), (False, None), (True, "rate_limited")]:
        sockets, states = await start_match(one, two, "tic-tac-toe", rated=rated)
        state, rivals = (states[sockets.index(each)] for each in (one, two))
        assert ("abort" in state["may"]) == (code is None) and "abort" in rivals["may"]
        assert (await one.ask("abort", match=state["match"])).get("code") == code
    await two.must("abort", match=state["match"])
