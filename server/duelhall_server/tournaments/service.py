"""Answers requests about tournaments."""

import asyncio
import time

from pydantic_core import to_json

from duelhall_server.db.database import Database
from duelhall_server.ladders.standings_sheet import standings_csv
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.report import FIGURES, last_figures, report
from duelhall_server.tournaments.tournament import Tournament

# A smaller report is cheap, and so is never cached.
_LARGE_REPORT_BYTES = 50_000
# A large one is cached for so many times as long as it took to make.
_CACHE_TIME_FACTOR = 4


class TournamentService:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reports: dict[str, bytes] = {}
        self._lock = asyncio.Lock()

    async def list_tournaments(self) -> list[Tournament]:
        return await self._database.read(tournament_store.list_all)

    async def report_json(self, name: str) -> bytes:
        """Return a tournament's report. A large one is cached, as a whole class may follow it."""
        name = name.lower()
        async with self._lock:
            if name in self._reports:
                return self._reports[name]
            began = time.monotonic()
            text = await self._database.read_slow(lambda db: to_json(report(db, name)))
            if len(text) > _LARGE_REPORT_BYTES:
                self._reports[name] = text
                seconds = _CACHE_TIME_FACTOR * (time.monotonic() - began)
                asyncio.get_running_loop().call_later(seconds, self._reports.pop, name)
            return text

    async def standings_csv(self, name: str, *, with_roster: bool) -> tuple[Tournament, str]:
        """Return the tournament, and its standings as CSV."""
        found = await self._database.read_slow(report, name)
        groups = found.groups if with_roster else None
        last = last_figures(found)
        return found, await standings_csv(self._database, found.standings, FIGURES, groups, last)
