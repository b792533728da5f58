"""Records when people's tokens are used, and deletes guests who left without playing."""

from datetime import timedelta

from duelhall_server.background import Chore
from duelhall_server.cluster.presence import Presence
from duelhall_server.settings import Settings
from duelhall_server.storage import guests, tokens
from duelhall_server.storage.database import Database
from duelhall_server.storage.schema import utc_now

_GUESTS_A_WRITE = 20  # Moves wait meanwhile, and each guest costs a check of every foreign key.


class Expiry:
    def __init__(self, database: Database, presence: Presence, settings: Settings) -> None:
        self._database = database
        self._presence = presence
        self.token_idle = timedelta(milliseconds=settings.token_idle_ms)
        self._guest_idle = timedelta(milliseconds=settings.guest_idle_ms)
        # A token's use is stored at most this often, so that requests do not become writes.
        self._interval = min(timedelta(hours=1), self.token_idle / 10, self._guest_idle / 10)
        self._unrecorded: set[str] = set()
        seconds = self._interval.total_seconds()
        self.recording = Chore(self._record_use, seconds)
        self.sweeping = Chore(self._sweep, seconds)
        self.sweeping.wake()  # A server may never run for a whole interval.

    def note_use(self, bearer: tokens.Bearer) -> None:
        """Has the use stored in the background, unless a recent one is."""
        if bearer.account.kind != "bot" and bearer.used_at < utc_now() - self._interval:
            self._unrecorded.add(bearer.token_id)
            self.recording.wake()

    async def _record_use(self) -> None:
        if used := list(self._unrecorded):
            await self._database.write(tokens.record_use, used)
            self._unrecorded.difference_update(used)

    async def _sweep(self) -> None:
        """Counts each open socket as a use of its token, and then deletes abandoned guests."""
        for connection in self._presence.all():
            if connection.token_id and connection.account and connection.account.kind != "bot":
                self._unrecorded.add(connection.token_id)
        await self.recording.run_now()
        since = utc_now() - self._guest_idle
        found = await self._database.study(guests.abandoned, since)
        for start in range(0, len(found), _GUESTS_A_WRITE):
            batch = found[start : start + _GUESTS_A_WRITE]
            await self._database.write(guests.delete_abandoned, batch, since)
