"""A real server that is stopped by a signal, or whose database is away, in a short rated game."""

import asyncio
import signal
import sys

import pytest

from tests.support.wire import Site, start_match

CLOCK = {"initial_ms": 2500, "increment_ms": 0}
OUTAGE_S = 3


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGSTOP")
async def test_a_frozen_server_charges_neither_a_waiting_move_nor_a_dropped_connection(commands):
    process = commands.start("serve", "--port", "0")
    async with Site(await process.url()) as site:
        players = [await site.connect(name) for name in ("ann", "ben", "cat", "dan")]
        terms = {"game": "tic-tac-toe", "clock": CLOCK, "rated": True}
        (connected, _), (first, _) = await start_match(*players[:2], **terms)
        (dropped, _), (second, _) = await start_match(*players[2:], **terms)
        process.send_signal(signal.SIGSTOP)
        try:
            await connected.send(type="move", match=first["match"], turn=0, move="a1")
            dropped.socket.transport.abort()
            await asyncio.sleep(OUTAGE_S)
        finally:
            process.send_signal(signal.SIGCONT)
        moved = await connected.expect("state", match=first["match"])
        assert (moved["turn"], moved["result"]) == (1, None)
        assert moved["clocks"][0] <= CLOCK["initial_ms"]

        # Its opponent is connected, and loses on time as ever. The other clock waits meanwhile.
        assert (await connected.ending(first["match"]))["result"] == {
            "winner": 0,
            "reason": "timeout",
            "ranks": [1, 2],
        }
        back = await site.connect(dropped.name)
        await back.move(second, "a1")
        assert (await back.expect("state", turn=1))["result"] is None


@pytest.mark.slow
async def test_a_player_who_cannot_sign_in_keeps_their_clock(server):
    (mover, other), (state, _) = await start_match(*await server.pair(), clock=CLOCK, rated=True)
    await mover.socket.close()
    with server.without_table("tokens"):
        refused = await (await server.socket()).refused("hello", token=server.tokens[mover.name])
        assert refused == "unavailable"
        await asyncio.sleep(OUTAGE_S)
    await (await server.connect(mover.name)).move(state)
    assert (await other.expect("state", turn=1))["result"] is None
