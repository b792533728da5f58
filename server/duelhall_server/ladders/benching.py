"""Tracks the bots that no ladder pairs, by order of an operator or for losing on time."""

import logging
from collections import Counter
from datetime import timedelta
from functools import partial

from duelhall_games import Result
from duelhall_protocol.messages import Notice
from duelhall_server.accounts import sanctions
from duelhall_server.accounts.sanctions import Benching
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.settings import Settings
from duelhall_server.core.tasks import BackgroundTasks, retry_until_accepted
from duelhall_server.core.times import format_time, utc_now
from duelhall_server.db.database import Database
from duelhall_server.matches.directory import RunningMatch

log = logging.getLogger(__name__)


class BenchedBots:
    """The leader's copy of the benchings, and each bot's run of losses on time."""

    def __init__(
        self,
        database: Database,
        connections: ConnectionRegistry,
        tasks: BackgroundTasks,
        settings: Settings,
    ) -> None:
        self._database = database
        self._connections = connections
        self._tasks = tasks
        self._settings = settings
        self._benched: dict[int, Benching] = {}
        self._unstored: dict[int, Benching] = {}
        self._timeouts: Counter[int] = Counter()

    async def reload(self) -> None:
        self._benched = await self._database.read(sanctions.list_benched) | self._unstored

    def get(self, account_id: int) -> Benching | None:
        benching = self._benched.get(account_id)
        return benching if benching and benching.is_active() else None

    def update(self, account_id: int, benching: Benching | None) -> None:
        """Bench a bot or, with None, release it, and tell it so. This stores nothing."""
        self._timeouts.pop(account_id, None)
        self._unstored.pop(account_id, None)
        if benching:
            self._benched[account_id] = benching
            self.notify(account_id)
        elif self._benched.pop(account_id, None):
            message = "this bot is off the bench, and ladders pair it again"
            self._connections.deliver(
                account_id, Notice(type="notice", code="unbenched", message=message)
            )

    def notify(self, account_id: int) -> None:
        """Tell a bot why it is benched, if it is."""
        if benching := self.get(account_id):
            until = format_time(benching.until) if benching.until else "an operator lifts that"
            message = f"this bot is benched until {until}: {benching.reason}"
            self._connections.deliver(
                account_id, Notice(type="notice", code="benched", message=message)
            )

    def release_expired(self) -> None:
        for account_id in [
            key for key, benching in self._benched.items() if not benching.is_active()
        ]:
            self.update(account_id, None)

    def record_result(self, match: RunningMatch, result: Result) -> None:
        """Record how a scheduled match ended for the seats that were still playing."""
        winner, reason = result
        for seat in map(match.players.index, match.playing):
            is_late = reason == "timeout" and seat != winner
            if is_late or reason not in ("timeout", "aborted"):  # Only real play resets the count.
                self.record_seat(match, seat, is_late=is_late)

    def record_seat(self, match: RunningMatch, seat: int, *, is_late: bool) -> None:
        """Extend or end a bot's run of losses on time, and bench it if the run is too long."""
        account_id = match.players[seat]
        if not is_late:
            self._timeouts.pop(account_id, None)
            return
        self._timeouts[account_id] += 1
        count = self._timeouts[account_id]
        if count >= self._settings.bench_timeouts and not self.get(account_id):
            cause = f"it ran out of time in {count} matches in a row, the last {match.id}"
            until = utc_now() + timedelta(milliseconds=self._settings.bench_ms)
            benching = Benching(cause, until)
            self.update(account_id, benching)
            self._unstored[account_id] = benching
            self._tasks.start(retry_until_accepted(partial(self._store, account_id)))
            log.info("%s is benched: %s", match.names[seat], cause, extra={"event": "benched"})

    async def _store(self, account_id: int) -> None:
        """Store a benching, unless it was lifted while the database was unavailable."""
        if benching := self._unstored.get(account_id):
            await self._database.write(sanctions.bench, account_id, benching)
            if self._unstored.get(account_id) is benching:
                del self._unstored[account_id]
