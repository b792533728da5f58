"""How a socket's messages are grouped into writes."""

import asyncio
from unittest.mock import Mock

from duelhall_server.api.http_guard import HttpGuard
from tests.support.wire import start_match


async def test_a_state_and_its_ok_take_one_write(server, monkeypatch):
    transports, hand_over = [], HttpGuard.hand_over

    def watch_transport(guard, protocol):
        transports.append(Mock(wraps=hand_over(guard, protocol)))
        return transports[-1]

    monkeypatch.setattr(HttpGuard, "hand_over", watch_transport)
    (mover, other), (state, _) = await start_match(*await server.pair())
    for transport in transports:
        transport.reset_mock()
    await mover.move(state)
    for player in (mover, other):
        await player.expect("state", turn=state["turn"] + 1)
    assert [transport.write.call_count for transport in transports] == [1, 1]


async def test_a_slow_request_holds_back_no_other_message(server, monkeypatch):
    (mover, other), (state, _) = await start_match(*await server.pair())
    began, may_end = asyncio.Event(), asyncio.Event()

    async def slow_watch(*_):
        began.set()
        await may_end.wait()

    monkeypatch.setattr(server.application.match_router, "watch", slow_watch)
    await other.send(type="watch", match="m", id=99)
    await began.wait()
    await mover.move(state)
    await other.expect("state", turn=state["turn"] + 1)
    may_end.set()
    await other.expect("ok", id=99)
