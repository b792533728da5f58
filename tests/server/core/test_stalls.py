"""Play time stops while the server stalls."""

import asyncio

from duelhall_server.core.batches import Batch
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


async def test_a_long_pass_of_the_loop_is_not_play_time_but_the_wait_after_it_is(monkeypatch):
    now = 0
    monkeypatch.setattr(asyncio.get_running_loop(), "time", lambda: now)
    stalls = Stalls()
    batch = Batch(lambda item: None, on_start=stalls.stall_if_pass_is_long)
    batch.add("a socket")
    await asyncio.sleep(0)
    now = 0.05
    assert stalls.play_time_ms() == 2
    assert stalls.causes() == []  # Other nodes would stay stalled until the next packet.
    for _ in range(2):
        await asyncio.sleep(0)
    now = 1.05
    assert stalls.play_time_ms() == 1002
