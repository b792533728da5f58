"""Keeps uptime, which correspondence clocks go by: the time for which the service has worked.

A clock of days must outlive every process, and must not run while nobody can move. So the database
holds one count of milliseconds, which all nodes advance, and each match the count at which its turn
began. An outage of any length adds `MAX_GAP_MS` at most, and costs no work for each match.
"""

from collections.abc import Callable
from datetime import timedelta

from sqlalchemy import Connection, insert, select, update

from duelhall_server.core.stalls import Stalls
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.core.times import utc_now
from duelhall_server.db.database import Database
from duelhall_server.db.engine import lock_writes
from duelhall_server.db.schema import uptime

_INTERVAL_S = 5
MAX_GAP_MS = 10_000
"""A longer time between two advances is an outage, and counts only for this much."""


class Uptime:
    """Advances the stored count, and keeps a time in memory that stops whenever that does."""

    def __init__(self, database: Database, is_needed: Callable[[], bool]) -> None:
        """It writes only while `is_needed` says that this node has a correspondence match."""
        self._database = database
        self._is_needed = is_needed
        self._stalls = Stalls()
        self.now = self._stalls.play_time_ms
        """Returns milliseconds from an arbitrary start."""

        self.task = PeriodicTask(self._advance, _INTERVAL_S)

    async def _advance(self) -> None:
        if self._is_needed():
            await self._database.write(advance)
        self._stalls.stall_after(self, MAX_GAP_MS / 1000)


def advance(db: Connection) -> int:
    """Bring the stored count up to date, and return it."""
    lock_writes(db)
    now = utc_now()
    if not (row := db.execute(select(uptime)).first()):
        db.execute(insert(uptime).values(id=1, ms=0, read_at=now))
        return 0
    stored: int = row.ms
    gap_ms: int = (now - row.read_at) // timedelta(milliseconds=1)
    if -MAX_GAP_MS < gap_ms < 0:  # Another node's clock is ahead, and it has counted this time.
        return stored
    count = stored + min(max(0, gap_ms), MAX_GAP_MS)
    db.execute(update(uptime).values(ms=count, read_at=now))
    return count
