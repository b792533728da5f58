"""Slows down a ladder or a tournament whose matches keep failing, and tells the operator."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from duelhall_protocol import Refusal
from duelhall_server.accounts import operator_log
from duelhall_server.db.database import Database

log = logging.getLogger(__name__)

_FAILURES_ALLOWED = 3
_FIRST_WAIT_MS = 10_000
_MAX_WAIT_MS = 10 * 60_000


@contextmanager
def contain_failure(what: str, on_failure: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Log and swallow a crash in starting a match, so that one game's bug stops no other game."""
    try:
        yield
    except Refusal:
        raise
    except Exception:
        log.exception("%s cannot start a match", what)
        on_failure()


class Backoff:
    """Counts the consecutive failures of each ladder or each tournament, by its name."""

    def __init__(
        self, kind: Literal["ladder", "tournament"], database: Database, now: Callable[[], int]
    ) -> None:
        self._kind = kind
        self._database = database
        self._now = now
        self._failures: Counter[str] = Counter()
        self._waits: dict[str, int] = {}
        self._last_try: dict[str, int] = {}
        self._unreported: set[str] = set()

    def may_start(self, name: str) -> bool:
        wait = self._waits.get(name)
        return wait is None or self._now() - self._last_try[name] >= wait

    def record_start(self, name: str) -> None:
        self._last_try[name] = self._now()

    def record(self, name: str, *, failed: bool) -> None:
        """Record that a match ended, was aborted, or could not start."""
        if not failed:
            del self._failures[name]
            self._waits.pop(name, None)
            return
        self._failures[name] += 1
        if self._failures[name] == _FAILURES_ALLOWED:
            self._unreported.add(name)
        if self._failures[name] >= _FAILURES_ALLOWED:
            doubled = 2 * self._waits.get(name, 0)
            self._waits[name] = min(doubled or _FIRST_WAIT_MS, _MAX_WAIT_MS)
            self._last_try[name] = self._now()

    def explain(self, name: str) -> str | None:
        """Return a sentence on why matches start only now and then, or None if all is well."""
        if name not in self._waits:
            return None
        return (
            f"the last {self._failures[name]} matches of the {self._kind} {name} were aborted or "
            f"could not start, so it tries one every {self._waits[name] // 1000} seconds"
        )

    async def report(self) -> list[tuple[str, str]]:
        """Log each one that has newly been slowed. Return their names with the explanations."""
        reported = []
        for name in list(self._unreported):
            if explanation := self.explain(name):
                details = {"failures": self._failures[name]}
                action = f"{self._kind} failing"
                await self._database.write(operator_log.record, None, action, name, details)
                log.warning("%s", explanation, extra={"event": f"{self._kind}_failing"})
                reported.append((name, explanation))
            self._unreported.discard(name)
        return reported
