"""Slows down a ladder whose matches keep failing, and tells the operator."""

import logging
from collections import Counter
from collections.abc import Callable

from duelhall_server.storage import actions
from duelhall_server.storage.database import Database

log = logging.getLogger(__name__)

_FAILURES = 3
_FIRST_WAIT_MS = 10_000
_LONGEST_WAIT_MS = 10 * 60_000


class Backoff:
    """Counts each ladder's matches in a row that were aborted or could not start."""

    def __init__(self, database: Database, now: Callable[[], int]) -> None:
        self._database = database
        self._now = now
        self._failures: Counter[str] = Counter()
        self._waits: dict[str, int] = {}
        self._last_try: dict[str, int] = {}
        self._unreported: set[str] = set()

    def may_start(self, ladder: str) -> bool:
        wait = self._waits.get(ladder)
        return wait is None or self._now() - self._last_try[ladder] >= wait

    def note_start(self, ladder: str) -> None:
        self._last_try[ladder] = self._now()

    def note(self, ladder: str, *, failed: bool) -> None:
        """Takes note of a match's end, or of a failure to start one."""
        if not failed:
            del self._failures[ladder]
            self._waits.pop(ladder, None)
            return
        self._failures[ladder] += 1
        if self._failures[ladder] == _FAILURES:
            self._unreported.add(ladder)
        if self._failures[ladder] >= _FAILURES:
            doubled = 2 * self._waits.get(ladder, 0)
            self._waits[ladder] = min(doubled or _FIRST_WAIT_MS, _LONGEST_WAIT_MS)
            self._last_try[ladder] = self._now()

    def trouble(self, ladder: str) -> str | None:
        if ladder not in self._waits:
            return None
        return (
            f"the last {self._failures[ladder]} matches of the ladder {ladder} were aborted or "
            f"could not start, so it tries one every {self._waits[ladder] // 1000} seconds"
        )

    async def report(self) -> list[tuple[str, str]]:
        """Logs each ladder that has newly been slowed. Returns them, each with its trouble."""
        reported = []
        for ladder in list(self._unreported):
            if trouble := self.trouble(ladder):
                details = {"failures": self._failures[ladder]}
                await self._database.write(actions.record, None, "ladder failing", ladder, details)
                log.warning("%s", trouble, extra={"event": "ladder_failing"})
                reported.append((ladder, trouble))
            self._unreported.discard(ladder)
        return reported
