"""Looks tokens up in batches, so that a burst of clients takes one thread and few queries."""

import asyncio
from collections.abc import Sequence
from datetime import timedelta

from duelhall_server.accounts import token_store
from duelhall_server.accounts.token_store import Bearer
from duelhall_server.db.database import Database


class TokenLookups:
    """Runs one query at a time, for all the tokens that arrived during the last one.

    No token joins a query that has begun, as that could miss its revocation.
    """

    def __init__(self, database: Database, max_idle: timedelta) -> None:
        self._database = database
        self._max_idle = max_idle
        self._waiting: list[tuple[str, asyncio.Future[Bearer]]] = []
        self._task: asyncio.Task[None] | None = None

    async def bearer_of(self, token: str) -> Bearer:
        """Return who holds a token, or refuse it as unauthorized."""
        future: asyncio.Future[Bearer] = asyncio.get_running_loop().create_future()
        self._waiting.append((token_store.hash_token(token), future))
        self._task = self._task or asyncio.create_task(self._look_up_waiting())
        return await future

    async def _look_up_waiting(self) -> None:
        try:
            while batch := self._waiting[: token_store.BATCH_SIZE]:
                hashes = [token_hash for token_hash, _ in batch]
                outcomes: Sequence[Bearer | Exception]
                try:
                    outcomes = await self._database.read(
                        token_store.authenticate, hashes, self._max_idle
                    )
                except Exception as error:
                    # Those that queued meanwhile too, or they would wait out a second timeout.
                    batch = self._waiting[:]
                    outcomes = [error] * len(batch)
                del self._waiting[: len(batch)]
                for (_, future), outcome in zip(batch, outcomes, strict=True):
                    if future.cancelled():
                        continue
                    if isinstance(outcome, Exception):
                        future.set_exception(outcome)
                    else:
                        future.set_result(outcome)
        finally:
            self._task = None
