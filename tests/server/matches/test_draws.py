"""Draws by agreement: first on the pure match, and then over real sockets."""

from dataclasses import replace

import pytest

from duelhall_games import load_game
from duelhall_ops.audit.replays import check_replays
from duelhall_protocol import Refusal
from duelhall_server.matches import draws
from duelhall_server.matches.match import Match
from tests.server.matches.test_commits_in_doubt import lose_next_answer
from tests.server.matches.test_match_seats import moved, new_match, resigned
from tests.support.wire import start_match

DRAWN = {"winner": None, "reason": "agreement", "ranks": [1, 1]}


def after(match, *commands):
    for command, seat in commands:
        match = command(match, seat, 0).match
    return match


def refusal_of(command, match, seat):
    with pytest.raises(Refusal) as refused:
        command(match, seat, 0)
    return refused.value


def checkers_with(**terms):
    game = load_game("checkers")
    setup = replace(new_match(2).setup, game=game.id, options=game.options(), **terms)
    return Match.deal(game, setup)


def played(match, turns):
    for _ in range(turns):
        match = moved(match, match.movers[0])
    return match


def test_all_who_still_play_must_agree_and_those_who_are_out_keep_their_ranks():
    match = resigned(new_match(4), 1)
    assert refusal_of(draws.offer, match, 1).code == "match_over"
    match = after(match, (draws.offer, 3), (draws.accept, 0))
    assert match.state_for(None, 0)["draw_offers"] == [3, 0] and not match.ending
    assert draws.offer(match, 3, 0) is None and draws.accept(match, 0, 0) is None
    assert after(match, (draws.decline, 2)).agreeing_seats() == ()
    state = after(match, (draws.offer, 2)).state_for(0, 0)
    assert state["result"] == DRAWN | {"ranks": [1, 4, 1, 1]}
    assert state["draw_offers"] == [] and "may" not in state


def test_an_offer_lapses_when_another_seat_moves_or_any_leaves():
    match = moved(after(new_match(4), (draws.offer, 0), (draws.accept, 1)), 1)
    assert match.agreeing_seats() == (0, 1)
    for lapsed in (moved(match, 2), resigned(match, 1), resigned(match, 3)):
        assert lapsed.state_for(2, 0)["draw_offers"] == []
        assert refusal_of(draws.accept, lapsed, 2).code == "not_found"


def test_a_seat_may_offer_three_times_ten_turns_apart():
    match = checkers_with()
    for _ in range(2):
        assert "offer_draw" in match.state_for(0, 0)["may"]
        match = played(after(match, (draws.offer, 0), (draws.decline, 1)), 9)
        assert refusal_of(draws.offer, match, 0).message.endswith("in 1 turn")
        assert [match.state_for(seat, 0).get("may") for seat in (0, 1)] == [None, ["offer_draw"]]
        match = played(match, 1)
    match = played(after(match, (draws.offer, 0)), 10)
    assert "3 times" in refusal_of(draws.offer, match, 0).message
    assert after(match, (draws.offer, 1), (draws.accept, 0)).ending.result.reason == "agreement"


@pytest.mark.parametrize("terms", [{"tournament": "cup"}, {"ladder": "checkers"}])
def test_a_contest_is_played_out(terms):
    match = checkers_with(**terms)
    assert "played out" in refusal_of(draws.offer, match, 0).message
    assert "played out" in refusal_of(Match.abort_by, match, 0).message
    assert "may" not in match.state_for(0, 0)


@pytest.mark.on_nodes
async def test_offers_reach_everybody_in_order_and_outlast_a_restart(server):
    (first, second), (start, _) = await start_match(*await server.pair(), "checkers")
    match, seqs = start["match"], [start["seq"]]
    await (spectator := await server.connect()).must("watch", match=match)
    assert await spectator.refused("offer_draw", match=match) == "forbidden"
    steps = [(first, "offer_draw", [0]), (second, "decline_draw", []), (second, "offer_draw", [1])]
    await spectator.expect("state")
    for socket, request, agreeing in steps:
        await socket.must(request, match=match)
        states = [await each.expect("state") for each in (first, second, spectator)]
        assert [state["draw_offers"] for state in states] == [agreeing] * 3
        seqs.append(states[0]["seq"])

    await server.restart()
    first = await server.connect(first.name)
    state = await first.expect("state", draw_offers=[1])
    await first.must("accept_draw", match=match)
    last = await first.ending(match)
    seqs += [state["seq"], last["seq"]]
    assert last["result"] == DRAWN and seqs == sorted(set(seqs))
    assert (await server.get(f"/matches/{match}/states"))["states"][-1]["seq"] == last["seq"]
    with server.engine.connect() as db:
        assert check_replays(db).startswith("1 stored matches replay")


@pytest.mark.on_nodes
async def test_an_awaited_bot_hears_of_an_offer_and_is_not_asked_to_move_again(server):
    bots = await server.bot("one"), await server.bot("two")
    (mover, other), (state, _) = await start_match(*bots, "tic-tac-toe")
    match = state["match"]
    await other.must("offer_draw", match=match)
    assert await mover.rest() == [{"type": "draw_offers", "match": match, "draw_offers": [1]}]
    assert (await other.expect("state"))["draw_offers"] == [1]
    await mover.must("accept_draw", match=match)
    assert (await other.ending(match))["result"] == DRAWN


async def test_an_offer_whose_commit_is_in_doubt_is_stored_again_and_announced(server):
    (first, second), (state, _) = await start_match(*await server.pair(), "tic-tac-toe")
    lose_next_answer(server, committed=False)
    assert await first.refused("offer_draw", match=state["match"]) == "unavailable"
    await first.must("offer_draw", match=state["match"])
    assert [each["draw_offers"] for each in await second.rest()] == [[0]]
    assert server.sql("SELECT count(draw_offers) FROM matches") == [(1,)]
