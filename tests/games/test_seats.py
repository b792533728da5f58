"""`Play` with more than two seats, moves at once, secret moves, and seats that leave."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from duelhall_games import BadOptions, FastChance, IllegalMove, Result, Unsupported, load_game
from duelhall_games.play import TIED_TIMEOUT, BrokenRulesError, Play
from duelhall_protocol.scoring import points_by_rank, ranks_by_score, sole_winner
from tests.support.seat_games import Auction, AuctionState, Hoard

HEADER = {"type": "state", "match": "m", "result": None}


def deal(game, seats):
    return Play.deal(game, {}, [None] * seats, b"secret")


def shown(play):
    return play.states(HEADER, [*range(play.seat_count), None])


def played(play, *moves):
    for move in moves:
        play = play.after(move)
    return play


def test_a_step_waits_for_all_its_moves_in_any_order():
    play = deal(Auction(), 3).after("say:3", 2).after("say:1", 0)
    assert [(s["turn"], s["movers"], s["to_move"], bool(s["legal"])) for s in shown(play)] == [
        (0, [1], 1, seat == 1) for seat in range(4)
    ]
    first, second, _, spectator = shown(play.after("say:1", 1))
    assert (second["turn"], second["movers"], second["view"]["points"]) == (1, [0, 1, 2], [0, 0, 3])
    assert [each["to_move"] for each in (first, second, spectator)] == [0, 1, 0]
    assert [each["move"] for each in spectator["last"]["moves"]] == ["say:1", "say:1", "say:3"]


def test_no_state_depends_on_a_move_that_waits():
    play = deal(Auction(), 3)
    assert shown(play.after("say:1", 1)) == shown(play.after("say:2", 1)) != shown(play)


@pytest.mark.parametrize(("move", "seat"), [("say:9", 0), ("say:2", 1), ("(timeout)", 0)])
@pytest.mark.parametrize("seats", [2, 3])
def test_a_wrong_or_second_move_is_refused_at_once(move, seat, seats):
    with pytest.raises(IllegalMove):
        deal(Auction(), seats).after("say:1", 1).after(move, seat)


def test_only_its_maker_sees_a_secret_move():
    assert [each["last"]["move"] for each in shown(deal(Hoard(), 3).after("add:2"))] == [
        "add:2",
        *["add"] * 3,
    ]


def test_ranks_come_from_the_rules():
    play = played(deal(Hoard(), 3), *["add:2", "add:1", "add:2"] * 2)
    assert (play.result, play.ranks, play.movers) == (Result(None, "points"), [1, 3, 1], [])
    assert [points_by_rank(seat, play.ranks) for seat in range(3)] == [0.75, 0, 0.75]


def test_a_leader_who_leaves_comes_last_and_the_others_play_on():
    play = played(deal(Auction(), 3), *["say:3", "say:1", "say:1"] * 2).without(0, "resignation")
    assert (play.result, play.turn, play.movers) == (None, 2, [1, 2])
    assert shown(play)[1]["out"] == [{"seat": 0, "rank": 3, "reason": "resignation"}]
    play = played(play, "say:1", "say:2")
    assert (play.result, play.ranks) == (Result(2, "points"), [3, 2, 1])


def test_the_last_awaited_seat_ends_the_step_by_leaving():
    play = played(deal(Auction(), 3), "say:2", "say:3").after_logged("(timeout)", 2)
    assert (play.turn, play.movers, play.view(0)["points"]) == (1, [0, 1], [2, 3, 1])


def test_seats_that_run_out_of_time_together_share_a_rank():
    play = deal(Auction(), 6).without(5, "resignation").after_logged("(timeout)", 0)
    play = play.after_logged(TIED_TIMEOUT, 1).after_logged(TIED_TIMEOUT, 3)
    assert [each[:2] for each in play.out] == [(5, 6), (0, 3), (1, 3), (3, 3)]


def test_a_stand_in_moves_for_a_seat_that_the_game_cannot_take_out():
    play = deal(Hoard(), 3).without(1, "timeout").after("add:1")
    assert (play.turn, play.movers) == (1, [2])
    assert [each["seat"] for each in play.last["moves"]] == [0, 1]
    assert not any(":" in each["move"] for each in shown(play)[2]["last"]["moves"])


def test_one_who_leaves_still_beats_one_who_was_eliminated_earlier():
    play = deal(Hoard(), 3).after("fold")
    with pytest.raises(IllegalMove):
        play.without(0, "resignation")
    play = play.without(2, "resignation")
    assert (play.result, play.ranks, play.turn) == (Result(1, "resignation"), [3, 1, 2], 1)


def test_with_two_seats_leaving_ends_the_game_where_it_stands():
    before = deal(load_game("tic-tac-toe"), 2)
    play = before.without(0, "timeout")
    assert (play.result, play.ranks) == (Result(1, "timeout"), [2, 1])
    assert (play.turn, play.view(0)) == (0, before.view(0))


@given(st.sampled_from([Auction(), Hoard()]), st.integers(2, 8), st.data())
def test_any_game_ends_with_proper_ranks_and_its_log_replays(game, seats, data):
    play, log, left = deal(game, seats), [], []
    while not play.result:
        before = play
        seat = data.draw(st.sampled_from([s for s in range(seats) if not play.is_out(s)]))
        if data.draw(st.integers(0, 9)):
            seat = data.draw(st.sampled_from(play.movers))
            move = data.draw(st.sampled_from(shown(play)[seat]["legal"]))
        else:
            move = "(resignation)"
            left.append(seat)
        log.append((move, seat))
        play = play.after_logged(move, seat)
        assert play.turn > before.turn or play.view(0) == before.view(0)
        assert not set(left) & set(play.movers)
    assert play.ranks == ranks_by_score([-rank for rank in play.ranks])
    assert play.result.winner == sole_winner(play.ranks)
    assert [play.ranks[seat] for seat in left] == sorted({play.ranks[s] for s in left})[::-1]
    again = deal(game, seats)
    for move, seat in log:
        again = again.after_logged(move, seat)
    assert (shown(again), again.ranks) == (shown(play), play.ranks)


@pytest.mark.parametrize("ranks", [[1, 2], [1, 1, 2], [1, 2, 3]])
def test_ranks_that_do_not_fit_the_result_are_caught(monkeypatch, ranks):
    play = played(deal(Auction(), 3), *["say:1"] * 9)
    monkeypatch.setattr(AuctionState, "ranks", lambda _: ranks)
    with pytest.raises(BrokenRulesError, match="do not fit"):
        shown(play)


def test_a_game_says_what_it_lacks():
    game, usual = Hoard(), load_game("checkers")
    assert [(g.can_sample, g.has_evaluator) for g in (game, usual)] == [(False,) * 2, (True,) * 2]
    with pytest.raises(Unsupported, match="hoard cannot be searched"):
        game.sample({}, None, {}, FastChance(0))
    with pytest.raises(BadOptions, match="checkers takes 2 players, not 3"):
        usual.check_seats(3)
