"""Connections that do not play: spectators, and those that only stay open."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from ipaddress import IPv4Address

from duelhall_ops.bench.client import Client, Message
from duelhall_ops.serve.tasks import map_concurrently

# An address has some 28,000 ports to connect from, and finding a free one slows as they run out.
_CONNECTIONS_PER_ADDRESS = 10_000


class Spectator(Client):
    """A connection that counts the states that it receives."""

    def __init__(self) -> None:
        super().__init__(self._count)
        self.states = 0

    def _count(self, _state: Message, _frame: bytes) -> None:
        self.states += 1


@contextlib.asynccontextmanager
async def connected_spectators(
    url: str, tokens: Sequence[str | None], *, spread: bool = False
) -> AsyncIterator[list[Spectator]]:
    """Yield a connected spectator for each token.

    `spread` connects from several loopback addresses, which only Linux has without any setup.
    """
    spectators = [Spectator() for _ in tokens]

    async def connect(index: int) -> None:
        source = (
            str(IPv4Address("127.0.0.1") + index // _CONNECTIONS_PER_ADDRESS) if spread else None
        )
        await spectators[index].connect(url, tokens[index], source)

    try:
        await map_concurrently(connect, range(len(tokens)))
        yield spectators
    finally:
        for spectator in spectators:
            spectator.websocket.close()


async def watch(spectators: Sequence[Spectator], match: str) -> None:
    """Have every spectator watch a match."""
    await map_concurrently(lambda each: each.request("watch", match=match), spectators)
