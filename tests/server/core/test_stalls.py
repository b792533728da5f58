"""Play time stops while the server stalls."""

import asyncio

from duelhall_server.core.stalls import Stalls


async def test_stalls_that_overlap_count_once(monkeypatch):
    now = 0
    monkeypatch.setattr(asyncio.get_running_loop(), "time", lambda: now)
    stalls = Stalls()
    stalls.expect("commit", 1)
    stalls.expect("node", 2)
    now = 3
    stalls.over("commit")
    now = 5
    stalls.expect("node", 2)
    now = 6
    assert stalls.playing_ms() == 6000 - 4000
