"""Records when people's tokens are used, and deletes guests who left without playing."""

from datetime import timedelta

from duelhall_server.accounts import guest_store, token_store
from duelhall_server.connections.presence import Presence
from duelhall_server.core.settings import Settings
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.core.times import utc_now
from duelhall_server.db.database import Database

_GUESTS_PER_WRITE = 20  # Moves wait meanwhile, and each guest costs a check of every foreign key.


class Expiry:
    """Two periodic tasks: `recording` stores uses of tokens, and `sweeping` deletes guests."""

    def __init__(self, database: Database, presence: Presence, settings: Settings) -> None:
        self._database = database
        self._presence = presence
        self.token_idle = timedelta(milliseconds=settings.token_idle_ms)
        self._guest_idle = timedelta(milliseconds=settings.guest_idle_ms)
        # A token's use is stored at most this often, so that requests do not become writes.
        self._interval = min(timedelta(hours=1), self.token_idle / 10, self._guest_idle / 10)
        self._unrecorded: set[str] = set()
        seconds = self._interval.total_seconds()
        self.recording = PeriodicTask(self._record_use, seconds)
        self.sweeping = PeriodicTask(self._sweep, seconds)
        self.sweeping.wake()  # A server may never run for a whole interval.

    def note_use(self, bearer: token_store.Bearer) -> None:
        """Queue a use of a token for storing, unless a recent one is stored already."""
        if bearer.account.kind != "bot" and bearer.used_at < utc_now() - self._interval:
            self._unrecorded.add(bearer.token_id)
            self.recording.wake()

    async def _record_use(self) -> None:
        if used := list(self._unrecorded):
            await self._database.write(token_store.record_use, used)
            self._unrecorded.difference_update(used)

    async def _sweep(self) -> None:
        """Count each open socket as a use of its token, and then delete abandoned guests."""
        for connection in self._presence.all():
            if connection.token_id and connection.account and connection.account.kind != "bot":
                self._unrecorded.add(connection.token_id)
        await self.recording.run_now()
        since = utc_now() - self._guest_idle
        found = await self._database.read_slow(guest_store.abandoned, since)
        for start in range(0, len(found), _GUESTS_PER_WRITE):
            batch = found[start : start + _GUESTS_PER_WRITE]
            await self._database.write(guest_store.delete_abandoned, batch, since)
