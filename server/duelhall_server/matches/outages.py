"""Detects when players cannot reach the server, so that nobody loses a match by it.

There are three such outages: the process is frozen, the machine is asleep, or the database cannot
sign anyone in. After each, players who were cut off get a grace period in which to reconnect.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from sqlalchemy import Connection, select

from duelhall_protocol import Refusal
from duelhall_server.core.tasks import BackgroundTasks
from duelhall_server.db.database import Database
from duelhall_server.db.schema import accounts, tokens

log = logging.getLogger(__name__)

_HEARTBEAT_INTERVAL_S = 0.1
_HEARTBEAT_TIMEOUT_S = 0.2

# No client gives up on a connection that has been silent for less.
_MIN_FREEZE_S = 1
_LONG_FREEZE_S = 5

_PROBE_INTERVAL_S = 0.25
_PROBE_TIMEOUT_S = 0.5

# Connections that broke during an outage are found closed within this time of its end.
_DISCONNECT_WINDOW_MS = 1000

# A client that doubles its wait after each failure is back well within this many times the outage.
_GRACE_PER_OUTAGE = 3


class AffectedMatches(Protocol):
    """The part of `MatchRegistry` that the monitor uses."""

    def has_absent_player(self) -> bool: ...
    def grant_grace(self, since: int, until: int, *, everyone: bool) -> None: ...
    def resend_states(self) -> None: ...


@dataclass(eq=False)
class OutageMonitor:
    """Watches the event loop, the wall clock and the database, and grants grace periods."""

    database: Database
    tasks: BackgroundTasks
    now: Callable[[], int]
    """Returns the play time, which all the milliseconds here are measured in."""

    max_grace_ms: int
    matches: AffectedMatches

    def __post_init__(self) -> None:
        self._time = asyncio.get_running_loop().time
        self._heartbeat_at = self._time()
        self._grace_ends = self._disconnect_window_ends = self._probe_until = self.now()
        self._total_grace_ms = 0

    def start(self) -> None:
        self.tasks.start(self._watch_for_freezes())
        self.tasks.start(self._watch_sign_ins())

    def grace_for_disconnection(self) -> int | None:
        """Return when the grace period ends, if an outage may explain a disconnection just now."""
        return self._grace_ends if self.now() < self._disconnect_window_ends else None

    def absence_time_ms(self) -> int:
        """Return the time by which absences are measured. It stops in outages and grace periods.

        The database is probed for as long as somebody keeps calling this.
        """
        now = self.now()
        self._probe_until = now + _DISCONNECT_WINDOW_MS
        return max(now, self._grace_ends) - self._total_grace_ms

    def heartbeat(self) -> None:
        """Arrange for play to stall unless this is called again soon.

        The stall needs no code to run, so it applies to whatever runs first after a freeze.
        """
        self._heartbeat_at = self._time()
        self.database.stalls.stall_after(self, _HEARTBEAT_TIMEOUT_S)

    async def _watch_for_freezes(self) -> None:
        self.heartbeat()
        offset = _wall_clock_offset()
        while True:
            await asyncio.sleep(_HEARTBEAT_INTERVAL_S)
            last_heartbeat, last_offset = self._heartbeat_at, offset
            self.heartbeat()
            offset = _wall_clock_offset()
            frozen, slept = self._heartbeat_at - last_heartbeat, offset - last_offset
            if max(frozen, slept) >= _MIN_FREEZE_S:
                self._on_freeze(max(frozen, slept), has_slept=slept >= _MIN_FREEZE_S)

    def _on_freeze(self, seconds: float, *, has_slept: bool) -> None:
        # A machine that wakes has no network yet, so it cannot tell which connections are dead.
        self._grant_grace(self.now(), seconds, everyone=has_slept)
        if seconds >= _LONG_FREEZE_S:
            message = "the server stood still for %.0f s, and so did the players' clocks"
            log.warning(message, seconds, extra={"event": "stalled"})
            self.tasks.start(self._resend_states())

    async def _resend_states(self) -> None:
        """Correct the clocks that clients show. Writing to a dead connection also closes it."""
        await asyncio.sleep(_HEARTBEAT_TIMEOUT_S)  # After the moves that have been waiting.
        self.matches.resend_states()

    async def _watch_sign_ins(self) -> None:
        """Probe the database as a sign-in would, but only while somebody's absence is counted."""
        healthy_at, healthy_ms = self._time(), self.now()
        while True:
            await asyncio.sleep(_PROBE_INTERVAL_S)
            if self.now() < self._probe_until or self.matches.has_absent_player():
                probe = self.tasks.start(self._probe_until_answered())
                while not (await asyncio.wait([probe], timeout=_PROBE_TIMEOUT_S))[0]:
                    self._grant_grace(healthy_ms, self._time() - healthy_at, everyone=False)
            healthy_at, healthy_ms = self._time(), self.now()

    async def _probe_until_answered(self) -> None:
        while True:
            try:
                return await self.database.read(_probe_tokens)
            except Refusal:
                await asyncio.sleep(_PROBE_INTERVAL_S)

    def _grant_grace(self, since: int, outage_s: float, *, everyone: bool) -> None:
        now, since = self.now(), max(since, self._grace_ends)
        grace_ms = min(self.max_grace_ms, round(1000 * _GRACE_PER_OUTAGE * outage_s))
        self._disconnect_window_ends = now + _DISCONNECT_WINDOW_MS
        self._grace_ends = max(self._grace_ends, self._disconnect_window_ends, now + grace_ms)
        self._total_grace_ms += self._grace_ends - since
        self.matches.grant_grace(min(since, now), self._grace_ends, everyone=everyone)


def _wall_clock_offset() -> float:
    """Return seconds that grow while the machine sleeps, as only the wall clock runs then."""
    return time.time() - time.monotonic()


def _probe_tokens(db: Connection) -> None:
    db.execute(select(tokens.c.id).join(accounts).limit(1)).all()
