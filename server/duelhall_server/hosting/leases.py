"""The leases of the runners, which only the leader keeps, and only in memory.

A new leader gives each stored runner a whole lease, so a restart takes no bot from its runner.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from duelhall_server.core.ids import new_id
from duelhall_server.core.settings import Settings
from duelhall_server.hosting.orders import Orders, bots_for, builds_for
from duelhall_server.hosting.snapshot import Snapshot


class Capacity(NamedTuple):
    build_slots: int
    max_bots: int


@dataclass
class Lease:
    token_id: str
    name: str
    renewed_at: int
    token: str = field(default="", repr=False)
    """The text of the runner's token, from which its play tokens are derived."""

    capacity: Capacity | None = None
    """None until the runner has polled this leader. Until then it is given nothing new."""

    orders: Orders | None = None
    has_news: asyncio.Event = field(default_factory=asyncio.Event)

    def wake(self) -> None:
        """End the polls that are waiting."""
        self.has_news.set()
        self.has_news = asyncio.Event()


class Leases:
    """The lease of each runner, by its id."""

    def __init__(self, settings: Settings, now: Callable[[], int]) -> None:
        self._settings = settings
        self._now = now
        self.by_runner: dict[str, Lease] = {}

    def ensure(self, runner_id: str, token_id: str, name: str) -> Lease:
        """Return a runner's lease, which is a new one if it has none."""
        return self.by_runner.setdefault(runner_id, Lease(token_id, name, self._now()))

    def renew(self, lease: Lease) -> None:
        lease.renewed_at = self._now()

    def lapsed(self) -> list[str]:
        if not self.by_runner:
            return []  # Reading the time makes the server probe its database.
        limit = self._now() - self._settings.runner_lease_ms
        return [key for key, lease in self.by_runner.items() if lease.renewed_at < limit]

    def capacities(self) -> dict[str, Capacity]:
        """Return the capacity of each runner that can be given work."""
        return {key: lease.capacity for key, lease in self.by_runner.items() if lease.capacity}

    def match(self, snapshot: Snapshot) -> None:
        """Keep a lease for just the runners that are stored."""
        for runner_id in self.by_runner.keys() - snapshot.runners.keys():
            self.by_runner.pop(runner_id).wake()
        for runner_id, stored in snapshot.runners.items():
            self.ensure(runner_id, *stored)

    def publish(self, snapshot: Snapshot) -> None:
        """Give new orders to each runner whose work has changed."""
        terms = (self._settings.runner_lease_ms, self._settings.hosted_move_ms)
        for runner_id, lease in self.by_runner.items():
            if lease.capacity:
                work = (builds_for(runner_id, snapshot), bots_for(runner_id, lease.token, snapshot))
                if not lease.orders or (lease.orders.builds, lease.orders.bots) != work:
                    lease.orders = Orders(new_id(), *terms, *work)
                    lease.wake()
