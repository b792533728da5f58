"""Play time stops while the server stalls."""

import asyncio

from duelhall_server.core.stalls import Stalls


async def test_stalls_that_overlap_count_once(monkeypatch):
    now = 0
    monkeypatch.setattr(asyncio.get_running_loop(), "time", lambda: now)
    stalls = Stalls()
    stalls.stall_after("commit", 1)
    stalls.stall_after("node", 2)
    now = 3
    stalls.clear("commit")
    now = 5
    stalls.stall_after("node", 2)
    now = 6
    assert stalls.play_time_ms() == 6000 - 4000
