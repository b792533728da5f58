"""The simulation's two stand-ins: for the database's threads, and for a socket."""

import asyncio
import math
import sqlite3
from collections import deque
from enum import Enum, auto
from unittest.mock import patch

from duelhall_server.api.session import Session
from duelhall_server.connections.connection import Connection
from duelhall_server.core.outcomes import report_outcome
from duelhall_server.db.database import Database

_STORAGE_TIMEOUT_MS = 2000


class CommitOutcome(Enum):
    """What becomes of one transaction, which may hold many writes."""

    STORED = auto()
    FAILS = auto()
    LOST_IN_DOUBT = auto()
    STORED_IN_DOUBT = auto()
    HANGS = auto()
    STORED_THEN_HANGS = auto()
    STORED_THEN_CRASH = auto()

    def __repr__(self):
        return str(self)


class FaultyStorage:
    """Runs a real `Database`'s work on the event loop, and injects failures in the driver."""

    def __init__(self, engine, commits, on_write, on_failure):
        self.database = Database(engine, _STORAGE_TIMEOUT_MS)
        self.outcomes = deque()
        self.lag_ms = 0
        """Before a commit, and again before any answer."""

        self.is_down = False
        self.has_crashed = False
        self._dialect = engine.dialect
        self._commits = commits
        self._on_write = on_write
        self._on_failure = on_failure
        self._loop = asyncio.get_running_loop()
        self._loop.run_in_executor = self._run_in_executor
        self.database.writer._thread.stop()
        self.database.writer._thread.run = self._run_for_writer

    def close(self):
        """Close the writer's connection, as the end of its process would."""
        self.database.writer._connection.close()

    def _run_in_executor(self, executor, work, *arguments):
        return self._loop.create_task(self._read(lambda: work(*arguments), executor))

    def _run_for_writer(self, work, on_done):
        self._writing = self._loop.create_task(report_outcome(self._write(work), on_done))

    async def _read(self, work, executor):
        try:
            return self._failing(work, "do_execute") if self.is_down and executor else work()
        finally:
            await self._wait(self.lag_ms)

    async def _write(self, work):
        asked = self._loop.clock()
        self._commits.append(span := [asked, math.inf])
        outcome = (
            CommitOutcome.FAILS
            if self.is_down
            else self.outcomes.popleft()
            if self.outcomes
            else CommitOutcome.STORED
        )
        if outcome is not CommitOutcome.STORED:
            self._on_failure()
        await self._wait(2 * _STORAGE_TIMEOUT_MS if outcome is CommitOutcome.HANGS else self.lag_ms)
        if self.has_crashed:
            await self._loop.create_future()
        match outcome:
            case CommitOutcome.FAILS:
                results = self._failing(work, "do_execute")
            case CommitOutcome.LOST_IN_DOUBT:
                results = self._failing(work, "do_commit")
            case CommitOutcome.STORED_IN_DOUBT:
                results = self._failing(work, "do_commit", first=self._dialect.do_commit)
            case _:
                results = work()
        self._on_write(outcome, asked)
        if outcome is CommitOutcome.STORED_THEN_CRASH:
            self.has_crashed = True
            self._loop.stop()
            await self._loop.create_future()
        await self._wait(
            2 * _STORAGE_TIMEOUT_MS if outcome is CommitOutcome.STORED_THEN_HANGS else self.lag_ms
        )
        span[1] = self._loop.clock()
        return results

    def _failing(self, work, call, first=None):
        def fail(*arguments):
            if first:
                first(*arguments)
            raise sqlite3.OperationalError("disk I/O error")

        with patch.object(self._dialect, call, fail):
            return work()

    async def _wait(self, ms):
        began = self._loop.clock()
        try:
            await asyncio.sleep(ms / 1000)
        finally:
            if self._loop.clock() - began >= _STORAGE_TIMEOUT_MS:
                self._on_failure()


class FakeSocket:
    """Does what `api/websocket.py` does, with a simulated `client` at the other end."""

    def __init__(self, application, codec, client):
        self._client = client
        self._inbox = asyncio.Queue()
        self._ready = asyncio.Event()
        self._leave = lambda: application.leave(self._connection)
        self._connection = Connection(self, codec, application.settings.outbox_bytes, self._leave)
        self._session = Session(application.session_services, self._connection, self._ready.set)

    @property
    def is_open(self):
        return not self._connection.closing

    def send(self, frame, request):
        self._inbox.put_nowait((frame, request))

    def drop(self):
        self._connection.close(1000, "")

    async def serve(self):
        while (waiting := await self._inbox.get()) and self.is_open:
            frame, request = waiting
            with self._client.handling(request):
                self._ready.clear()
                self._session.handle(frame)
                await self._ready.wait()
                await self._session.wait_for_moves()
        self._leave()

    def write(self, frame):
        self._client.receive(frame)
        return 0

    async def wait_writable(self):
        pass

    def close(self, code, reason):
        self._inbox.put_nowait(None)
