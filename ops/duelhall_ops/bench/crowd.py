"""Many pairs at play, for as long as a `with` block lasts."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Coroutine, Iterable, Sequence

from duelhall_ops.bench.audience import Onlooker, watch
from duelhall_ops.bench.guests import Guest
from duelhall_ops.bench.pair import Pair
from duelhall_ops.bench.running import in_batches, task_group
from duelhall_ops.bench.tally import Tally
from duelhall_protocol import DuelhallError

_LEAVING_SECONDS = 10


def pair_up(guests: Sequence[Guest], game: str, pace: float, tally: Tally) -> list[Pair]:
    return [Pair(guests[at : at + 2], game, pace, tally) for at in range(0, len(guests), 2)]


@contextlib.asynccontextmanager
async def seated(url: str, pairs: Sequence[Pair]) -> AsyncIterator[None]:
    """Connects them, and begins their first matches. What still runs in the end is resigned."""
    entered: list[Pair] = []

    async def seat(pair: Pair) -> None:
        await pair.enter(url)
        entered.append(pair)
        await pair.begin()

    try:
        await in_batches(seat, pairs)
        yield
    finally:
        with contextlib.suppress(DuelhallError, TimeoutError):
            async with asyncio.timeout(_LEAVING_SECONDS):
                await in_batches(Pair.resign, entered)
        for pair in pairs:
            for client in pair.clients:
                client.wire.close()


async def play_on(pair: Pair, spectators: Sequence[Onlooker] = ()) -> None:
    while True:
        assert pair.match
        await watch(spectators, pair.match)
        await pair.play()
        await pair.begin()


@contextlib.asynccontextmanager
async def meanwhile(jobs: Iterable[Coroutine[object, object, None]]) -> AsyncIterator[None]:
    """If one fails, so does the block."""
    async with task_group() as group:
        tasks = [group.create_task(job) for job in jobs]
        yield
        for task in tasks:
            task.cancel()


@contextlib.asynccontextmanager
async def playing(url: str, pairs: Sequence[Pair]) -> AsyncIterator[None]:
    async with seated(url, pairs), meanwhile(map(play_on, pairs)):
        yield
