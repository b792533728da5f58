"""Matches of several seats over real sockets: pending moves, departures, restarts and the audit."""

import asyncio
import logging

import pytest

from duelhall_ops.audit.replays import _check_match
from duelhall_ops.audit.server import CheckFailedError
from duelhall_server.matches import match_store
from tests.support.seat_games import Auction, AuctionState
from tests.support.wire import Socket, start_group_match, until

pytestmark = pytest.mark.on_nodes


@pytest.fixture
async def server(start_server):
    return await start_server(games=[Auction()])


async def bots_at_auction(server, count, **terms):
    bots = [await server.bot(f"bot{number}") for number in range(count)]
    return await start_group_match(bots, "auction", **terms)


async def test_a_pending_move_is_stored_survives_a_restart_and_is_told_to_nobody(server, caplog):
    caplog.set_level(logging.DEBUG, "duelhall_server")
    (first, second, third), (state, *_) = await bots_at_auction(server, 3)
    match = state["match"]
    await (spectator := await server.connect()).must("watch", match=match)
    await first.move(state, "say:3", note="say:3")
    assert server.sql("SELECT seat, move FROM moves") == [(0, "say:3")]
    assert await first.refused("move", match=match, turn=0, move="say:2") == "not_your_turn"
    told = [await spectator.expect("state", movers=[1, 2]), *await second.rest()]
    told.append(await second.ask("preview", match=match, turn=0, moves=["say:1"]))
    told.append(await second.ask("move", match=match, turn=0, move="say:9"))
    for path in (f"/matches/{match}", f"/matches/{match}/states", "/lobby"):
        told.append(await server.get(path))
    assert "say:3" not in repr(told) + caplog.text
    await server.restart()
    first, second, third = [await server.connect(bot.name) for bot in (first, second, third)]
    await first.move(state, "say:3")
    for bot in (second, third):
        await bot.move(await bot.expect("state", turn=0), "say:1")
    assert (await first.expect("state", turn=1))["view"]["points"] == [3, 0, 0]


async def test_eight_bots_that_answer_every_state_are_asked_once_a_turn(server):
    bots, states = await bots_at_auction(server, 8)
    for heard in await asyncio.gather(*map(Socket.play_out, bots, states)):
        assert [state["turn"] for state in heard if state["legal"]] == [0, 1, 2]
        assert heard[-1]["result"] == {"winner": None, "reason": "points", "ranks": [1] * 8}
        assert (seqs := [state["seq"] for state in heard]) == sorted(set(seqs))


async def test_a_person_who_is_still_to_move_learns_who_has_moved(server):
    (one, two), (state, _) = await start_group_match(await server.pair(), "auction")
    await one.move(state)
    assert (await two.expect("state", movers=[1]))["legal"] == state["legal"]


async def test_a_seat_that_resigns_is_free_to_play_elsewhere_and_still_gets_the_states(server):
    (gone, *others), (state, *_) = await bots_at_auction(server, 3)
    match, directory = state["match"], server.application.directory
    account = (await until(lambda: directory.get(match))).players[0]
    await gone.must("resign", match=match)
    assert await gone.refused("resign", match=match) == "match_over"
    await until(lambda: not directory.played_by(account))
    await server.restart()
    gone, *others = [await server.connect(bot.name) for bot in (gone, *others)]
    out = [{"seat": 0, "rank": 3, "reason": "resignation"}]
    assert (await gone.expect("state"))["out"] == out
    assert server.application.directory.played_by(account) == []
    for turn in range(3):
        for bot, move in zip(others, ("say:1", "say:2"), strict=True):
            await bot.must("move", match=match, turn=turn, move=move)
    assert (await gone.ending(match))["result"]["ranks"] == [3, 2, 1]
    stored = server.sql("SELECT rank, outcome, opponent_id FROM seats ORDER BY seat")
    assert stored == [(3, "loss", None), (2, "loss", None), (1, "win", None)]


async def test_the_audit_holds_the_ranks_to_the_log(server):
    bots, (state, *_) = await bots_at_auction(server, 3)
    await bots[1].move(state)
    for bot in bots[:2]:
        await bot.must("resign", match=state["match"])

    def check():
        with server.engine.connect() as db:
            return _check_match(Auction(), match_store.load(db, state["match"]))

    assert check()
    server.sql("UPDATE seats SET rank = 5 - rank WHERE rank > 1")
    with pytest.raises(CheckFailedError, match=r"ranks \[2, 3, 1\]"):
        check()


async def test_rules_that_crash_on_a_departure_abort_the_match(server, monkeypatch):
    (first, second, third), (state, *_) = await bots_at_auction(server, 3)
    monkeypatch.setattr(AuctionState, "withdraw", None)
    await first.move(state)
    await second.move(state)
    await third.must("resign", match=state["match"])
    result = (await first.ending(state["match"]))["result"]
    assert result == {"winner": None, "reason": "aborted", "ranks": [1, 1, 1]}
