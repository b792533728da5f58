"""Notices when the server cannot be reached, so that no player loses a match by it.

There are three such outages: the process is frozen, the machine is asleep, or the database cannot
sign anyone in. After each, players who are cut off have a grace period in which to reconnect.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Protocol

from sqlalchemy import Connection, select

from duelhall_protocol import Refusal
from duelhall_server.core.tasks import BackgroundTasks
from duelhall_server.db.database import Database
from duelhall_server.db.schema import accounts, tokens

log = logging.getLogger(__name__)

_BEAT_SECONDS = 0.1
_LATE_BEAT_SECONDS = 0.2

# No client gives up on a connection that has been silent for less.
_SHORTEST_FREEZE_SECONDS = 1
_LONG_FREEZE_SECONDS = 5

_PROBE_INTERVAL_SECONDS = 0.25
_SLOW_PROBE_SECONDS = 0.5

# Connections that broke during an outage are found closed within this time of its end.
_AFTERMATH_MS = 1000

# A client that doubles its wait after each failure is back well within so many times the outage.
_GRACE_PER_OUTAGE = 3


class AffectedMatches(Protocol):
    def has_absent_player(self) -> bool: ...
    def excuse(self, since: int, until: int, *, everyone: bool) -> None: ...
    def repeat_states(self) -> None: ...


class Outages:
    def __init__(
        self,
        database: Database,
        tasks: BackgroundTasks,
        now: Callable[[], int],
        longest_grace_ms: int,
        matches: AffectedMatches,
    ) -> None:
        """`now` is the time that players' clocks go by, and all milliseconds here are in it."""
        self._database = database
        self._tasks = tasks
        self._now = now
        self._longest_grace_ms = longest_grace_ms
        self._matches = matches
        self._time = asyncio.get_running_loop().time
        self._beat_at = self._time()
        self._grace_ends = self._aftermath_ends = self._probe_until = now()
        self._graces_ms = 0

    def start(self) -> None:
        self._tasks.start(self._watch_for_freezes())
        self._tasks.start(self._watch_sign_ins())

    def grace_for_disconnection(self) -> int | None:
        """Until when a player who is found disconnected now is excused, if an outage did it."""
        return self._grace_ends if self._now() < self._aftermath_ends else None

    def absence_ms(self) -> int:
        """The time that absences go by. It stands still through outages and their grace periods.

        The database is watched for as long as somebody keeps asking.
        """
        now = self._now()
        self._probe_until = now + _AFTERMATH_MS
        return max(now, self._grace_ends) - self._graces_ms

    def expect_beat(self) -> None:
        """Stalls play if the event loop does not come back to this soon.

        The stall needs no code to run, so it holds for whatever runs first after a freeze.
        """
        self._beat_at = self._time()
        self._database.stalls.expect(self, _LATE_BEAT_SECONDS)

    async def _watch_for_freezes(self) -> None:
        self.expect_beat()
        calendar_lead = _calendar_lead()
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            last_beat, last_lead = self._beat_at, calendar_lead
            self.expect_beat()
            calendar_lead = _calendar_lead()
            frozen, slept = self._beat_at - last_beat, calendar_lead - last_lead
            if max(frozen, slept) >= _SHORTEST_FREEZE_SECONDS:
                self._note_freeze(max(frozen, slept), has_slept=slept >= _SHORTEST_FREEZE_SECONDS)

    def _note_freeze(self, seconds: float, *, has_slept: bool) -> None:
        # A machine that wakes has no network yet, so it cannot tell which connections are dead.
        self._grant_grace(self._now(), seconds, everyone=has_slept)
        if seconds >= _LONG_FREEZE_SECONDS:
            message = "the server stood still for %.0f s, and so did the players' clocks"
            log.warning(message, seconds, extra={"event": "stalled"})
            self._tasks.start(self._repeat_states())

    async def _repeat_states(self) -> None:
        """Corrects the clocks that clients show. Writing to a dead connection also closes it."""
        await asyncio.sleep(_LATE_BEAT_SECONDS)  # After the moves that have been waiting.
        self._matches.repeat_states()

    async def _watch_sign_ins(self) -> None:
        """Asks the database what a sign-in would, but only while somebody's absence is counted."""
        well_at, well_ms = self._time(), self._now()
        while True:
            await asyncio.sleep(_PROBE_INTERVAL_SECONDS)
            if self._now() < self._probe_until or self._matches.has_absent_player():
                answered = asyncio.Event()
                self._tasks.start(self._probe_until_answered(answered))
                while not await _is_set_within(answered, _SLOW_PROBE_SECONDS):
                    self._grant_grace(well_ms, self._time() - well_at, everyone=False)
            well_at, well_ms = self._time(), self._now()

    async def _probe_until_answered(self, answered: asyncio.Event) -> None:
        while not answered.is_set():
            try:
                await self._database.read(_look_up_a_token)
                answered.set()
            except Refusal:
                await asyncio.sleep(_PROBE_INTERVAL_SECONDS)

    def _grant_grace(self, since: int, outage_seconds: float, *, everyone: bool) -> None:
        now, since = self._now(), max(since, self._grace_ends)
        grace_ms = min(self._longest_grace_ms, round(1000 * _GRACE_PER_OUTAGE * outage_seconds))
        self._aftermath_ends = now + _AFTERMATH_MS
        self._grace_ends = max(self._grace_ends, self._aftermath_ends, now + grace_ms)
        self._graces_ms += self._grace_ends - since
        self._matches.excuse(min(since, now), self._grace_ends, everyone=everyone)


def _calendar_lead() -> float:
    """Seconds that grow while the machine sleeps, as only the calendar's time goes on then."""
    return time.time() - time.monotonic()


def _look_up_a_token(db: Connection) -> None:
    db.execute(select(tokens.c.id).join(accounts).limit(1)).all()


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    try:
        async with asyncio.timeout(seconds):
            return await event.wait()
    except TimeoutError:
        return event.is_set()
