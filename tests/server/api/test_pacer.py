"""The spreading of a burst of requests over passes of the event loop."""

import asyncio

from duelhall_server.api.pacer import Pacer


async def turns_by_pass(monkeypatch, waiters, pass_s, cancelled=()):
    """Return, for each pass of a loop whose passes take `pass_s`, the waiters that had a turn."""
    pacer, passes = Pacer(), [[]]

    async def wait(number):
        await pacer.wait()
        passes[-1].append(number)

    with monkeypatch.context() as patch:
        patch.setattr("time.perf_counter", lambda: len(passes) * pass_s)
        tasks = [asyncio.create_task(wait(number)) for number in range(waiters)]
        await asyncio.sleep(0)
        for number in cancelled:
            tasks[number].cancel()
        while not all(task.done() for task in tasks):
            passes.append([])
            await asyncio.sleep(0)
    return [each for each in passes if each]


async def test_one_turn_a_pass_in_the_order_of_arrival(monkeypatch):
    assert await turns_by_pass(monkeypatch, 5, 0, cancelled=[3]) == [[0], [1], [2], [4]]


async def test_long_passes_do_not_starve_requests(monkeypatch):
    passes = await turns_by_pass(monkeypatch, 30, 0.052)
    assert max(map(len, passes)) == 11
