"""The spreading of a burst of requests over passes of the event loop."""

import asyncio

from duelhall_server.api.pacer import Pacer
from tests.support.wire import TIMEOUT_S


async def turns_by_pass(monkeypatch, pacer, addresses, pass_s, cancelled=()):
    """Return, for each pass of a loop whose passes take `pass_s`, the waiters that had a turn."""
    passes = [[]]

    async def wait(number, address):
        await pacer.wait(address)
        passes[-1].append(number)

    with monkeypatch.context() as patch:
        patch.setattr("time.perf_counter", lambda: len(passes) * pass_s)
        tasks = [asyncio.create_task(wait(*each)) for each in enumerate(addresses)]
        await asyncio.sleep(0)
        for number in cancelled:
            tasks[number].cancel()
        while not all(task.done() for task in tasks):
            passes.append([])
            await asyncio.sleep(0)
    return [each for each in passes if each]


async def test_one_turn_a_pass_and_addresses_alternate(monkeypatch):
    passes = await turns_by_pass(monkeypatch, Pacer(), "aaaaabb", 0, cancelled=[3])
    assert passes == [[0], [1], [5], [2], [6], [4]]


async def test_long_passes_do_not_starve_requests(monkeypatch):
    passes = await turns_by_pass(monkeypatch, Pacer(), "a" * 30, 0.052)
    assert max(map(len, passes)) == 11


async def test_requests_wait_out_a_short_pause(monkeypatch):
    answers = [True, True, True, False]
    assert await turns_by_pass(monkeypatch, Pacer(lambda: answers.pop(0)), "a", 0) == [[0]]
    assert not answers


async def test_an_endless_pause_only_delays_requests():
    pacer = Pacer(lambda: True)
    waits = [asyncio.create_task(pacer.wait("a")) for _ in range(5)]
    _, pending = await asyncio.wait(waits, timeout=TIMEOUT_S)
    assert not pending
