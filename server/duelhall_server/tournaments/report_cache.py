"""Reports as JSON. A whole class follows one tournament, and a large one takes seconds to make."""

import asyncio
import time

from pydantic_core import to_json

from duelhall_server.db.database import Database
from duelhall_server.tournaments.report import report

# Smaller ones are cheap, and always fresh.
_LARGE_BYTES = 50_000

# A large one is kept for so many times what it took to make.
_KEPT = 4


class ReportCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: dict[str, bytes] = {}
        self._one_at_a_time = asyncio.Lock()

    async def of(self, name: str) -> bytes:
        name = name.lower()
        async with self._one_at_a_time:
            if name in self._kept:
                return self._kept[name]
            began = time.monotonic()
            text = await self._database.read_slow(lambda db: to_json(report(db, name)))
            if len(text) > _LARGE_BYTES:
                self._kept[name] = text
                seconds = _KEPT * (time.monotonic() - began)
                asyncio.get_running_loop().call_later(seconds, self._kept.pop, name)
            return text
