"""Matches with days for each move: their clocks over restarts, and what they cost meanwhile."""

import asyncio
from datetime import timedelta

import pytest
from sqlalchemy import update

from duelhall_protocol.messages import DAY_MS
from duelhall_server.core.times import utc_now
from duelhall_server.db.engine import for_writing
from duelhall_server.db.schema import uptime
from duelhall_server.matches import uptime as uptime_module
from tests.support.wire import TIMEOUT_S, eventually, start_match, until, won_by

DAYS = {"days": 3}
SLACK_MS = 1000 * TIMEOUT_S


async def restart_after(server, up_days, down_days=0, **settings):
    """Restart as if the server had run for `up_days`, and then been down for `down_days`."""
    await server.stop()
    passed = {"ms": uptime.c.ms + up_days * DAY_MS, "read_at": utc_now() - timedelta(down_days)}
    with for_writing(server.engine).begin() as db:
        db.execute(update(uptime).values(passed))
    server.engine.dispose()
    await server.start(**settings)


def days_left(state):
    return pytest.approx([each / DAY_MS for each in state["clocks"]], abs=SLACK_MS / DAY_MS)


@pytest.mark.on_nodes
async def test_a_clock_counts_the_time_that_the_server_was_up_and_no_other(server):
    (first, second), (state, _) = await start_match(*await server.pair(), "checkers", clock=DAYS)
    assert state["clock"] == {"initial_ms": 3 * DAY_MS, "increment_ms": 0, "days": 3}
    await second.must("offer_draw", match=state["match"])
    await restart_after(server, up_days=1, down_days=30)
    await restart_after(server, up_days=1)
    first = await server.connect(first.name)
    (state,) = await first.rest()
    assert days_left(state) == [1, 3] and state["draw_offers"] == [1]
    assert not state.keys() & {"paused", "away"}

    await first.move(state)
    assert (await first.expect("state", turn=1))["clocks"] == [3 * DAY_MS] * 2
    await restart_after(server, up_days=2)
    second = await server.connect(second.name)
    assert days_left(await second.expect("state")) == [3, 1]


async def test_a_restart_rebuilds_no_match_until_it_is_needed_or_due(server):
    players = await server.pair()
    long, short = [
        (await start_match(*players, "tic-tac-toe", clock={"days": days}))[1][0]["match"]
        for days in (14, 1)
    ]
    await restart_after(server, up_days=2, restart_pause_ms=1)
    registry = server.application.matches
    await until(lambda: len(registry) == 1)
    assert (await server.get(f"/matches/{short}"))["result"] == won_by(1, "timeout")
    assert long in server.application.directory and not registry.running(long)

    spectators = [await server.connect() for _ in range(2)]
    await asyncio.gather(*(each.must("watch", match=long) for each in spectators))
    assert days_left(await spectators[1].expect("state")) == [12, 14]
    assert len(registry) == 1 and not registry.has_absent_player()


async def test_a_match_that_cannot_be_rebuilt_is_aborted_when_it_is_first_needed(server):
    (mover, _), (state, _) = await start_match(*await server.pair(), "tic-tac-toe", clock=DAYS)
    await mover.move(state)
    server.sql("UPDATE moves SET move = 'z9'")
    await server.restart()
    await (spectator := await server.connect()).must("watch", match=state["match"])
    assert (await spectator.expect("state"))["result"]["reason"] == "aborted"
    assert state["match"] not in server.application.directory and not server.application.matches


async def test_a_player_whose_time_was_nearly_up_can_still_come_back_from_a_restart(server):
    (mover, _), _ = await start_match(*await server.pair(), "tic-tac-toe", clock=DAYS)
    await restart_after(server, up_days=3, restart_pause_ms=2 * SLACK_MS)
    mover = await server.connect(mover.name)
    state = await mover.expect("state", result=None)
    assert SLACK_MS < state["clocks"][0] <= 2 * SLACK_MS


async def test_uptime_is_stored_as_it_passes_and_stops_while_that_fails(start_server, monkeypatch):
    monkeypatch.setattr(uptime_module, "_INTERVAL_S", 0.01)
    monkeypatch.setattr(uptime_module, "MAX_GAP_MS", 50)
    server = await start_server()
    await start_match(*await server.pair(), "tic-tac-toe", clock=DAYS)
    await until(lambda: server.sql("SELECT 1 FROM uptime WHERE ms > 30"))
    now = server.application.matches.uptime.now

    async def is_running():
        before = now()
        await asyncio.sleep(0.02)
        return now() > before

    async def has_stopped():
        return not await is_running()

    with server.without_table("uptime"):
        await eventually(has_stopped)
    await eventually(is_running)
