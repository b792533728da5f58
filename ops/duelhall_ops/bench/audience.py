"""Connections that do not play: spectators, and those that only stay open."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from ipaddress import IPv4Address

from duelhall_ops.bench.client import Client, Message
from duelhall_ops.bench.running import in_batches

# An address has some 28,000 ports to connect from, and finding a free one slows as they run out.
_PER_ADDRESS = 10_000


class Onlooker(Client):
    def __init__(self) -> None:
        super().__init__(self._count)
        self.states = 0

    def _count(self, _state: Message, _frame: bytes) -> None:
        self.states += 1


@contextlib.asynccontextmanager
async def onlookers(
    url: str, tokens: Sequence[str | None], *, spread: bool = False
) -> AsyncIterator[list[Onlooker]]:
    """`spread` connects from several loopback addresses, all of which only Linux has ready."""
    everyone = [Onlooker() for _ in tokens]

    async def enter(place: int) -> None:
        source = str(IPv4Address("127.0.0.1") + place // _PER_ADDRESS) if spread else None
        await everyone[place].enter(url, tokens[place], source)

    try:
        await in_batches(enter, range(len(tokens)))
        yield everyone
    finally:
        for onlooker in everyone:
            onlooker.wire.close()


async def watch(spectators: Sequence[Onlooker], match: str) -> None:
    if spectators:
        await in_batches(
            lambda spectator: spectator.ask("watch", match=match),
            spectators,
            at_once=min(64, len(spectators)),
        )
