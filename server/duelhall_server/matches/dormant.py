"""Holds the correspondence matches that this node has taken over, but not yet rebuilt.

Most of them will see no request for hours, so replaying each log would only slow a restart down.
A match is woken when somebody asks for it, or when its time runs out.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from duelhall_server.core.tasks import BackgroundTasks, retry_until_accepted


@dataclass
class _Dormant:
    deadline: int
    timer: asyncio.TimerHandle
    waking: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass(eq=False)
class DormantMatches:
    """The ids of the dormant matches, each with the time at which its turn ends."""

    tasks: BackgroundTasks
    now: Callable[[], int]
    """Returns the uptime in milliseconds."""

    resume: Callable[[str, int], Awaitable[None]]
    """Rebuilds and runs a match, given its id and its deadline."""

    def __post_init__(self) -> None:
        self._matches: dict[str, _Dormant] = {}

    def __len__(self) -> int:
        return len(self._matches)

    def __iter__(self) -> Iterator[str]:
        return iter(self._matches)

    def add(self, match_id: str, left_ms: int) -> None:
        timer = asyncio.get_running_loop().call_later(left_ms / 1000, self._on_due, match_id)
        self._matches[match_id] = _Dormant(self.now() + left_ms, timer)

    async def wake(self, match_id: str) -> None:
        """Resume a match if it is dormant. If that is refused, it stays so."""
        if dormant := self._matches.get(match_id):
            async with dormant.waking:
                if match_id in self._matches:
                    await self.resume(match_id, dormant.deadline)
                    del self._matches[match_id]
                    dormant.timer.cancel()

    def stop(self) -> None:
        for dormant in self._matches.values():
            dormant.timer.cancel()

    def _on_due(self, match_id: str) -> None:
        self.tasks.start(retry_until_accepted(partial(self.wake, match_id)))
