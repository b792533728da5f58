"""Keeps the terms of every ladder in memory, and recounts ratings after a match is voided."""

import asyncio
import logging
from dataclasses import dataclass

from duelhall_protocol import Code, Refusal
from duelhall_protocol.ladder_names import OPEN_SUFFIX
from duelhall_server.core.tasks import BackgroundTasks, PeriodicTask, retry_until_accepted
from duelhall_server.db.database import Database
from duelhall_server.ladders import ladder_store
from duelhall_server.ladders.ladder import Ladder, standard_ladders
from duelhall_server.ratings import recount
from duelhall_server.rules.catalog import RulesCatalog

log = logging.getLogger(__name__)


@dataclass(eq=False)
class LadderRegistry:
    database: Database
    catalog: RulesCatalog
    tasks: BackgroundTasks

    def __post_init__(self) -> None:
        self._by_name: dict[str, Ladder] = {}
        self._open_names: dict[tuple[str, int], str] = {}
        self.recounting = PeriodicTask(self._recount, interval_s=30)
        self.generation = 0
        """Rises when ratings may have changed other than by a match."""

    async def open(self) -> None:
        """Create each game's standard ladders if need be, and load all ladders."""
        wanted = [each for game in self.catalog.games.values() for each in standard_ladders(game)]
        for ladder in await self.database.write(ladder_store.ensure, wanted):
            message = "%s lacks its ladder %s for %d seats, as another ladder has that name"
            log.warning(message, ladder.game, ladder.name, ladder.seats)
        await self.reload()
        self.recounting.wake()

    async def reload(self) -> None:
        # Through the writer, so that of two reloads the later one stands.
        ladders = await self.database.write(ladder_store.list_all)
        self._by_name = {ladder.name.lower(): ladder for ladder in ladders}
        self._open_names = {
            (ladder.game, ladder.seats): ladder.name for ladder in ladders if ladder.clock is None
        }
        self.generation += 1

    def all(self) -> list[Ladder]:
        return list(self._by_name.values())

    def get(self, name: str) -> Ladder:
        if name.lower() not in self._by_name:
            known = ", ".join(ladder.name for ladder in self.all())
            raise Refusal(Code.NOT_FOUND, f"there is no ladder {name!r}; choose from: {known}")
        return self._by_name[name.lower()]

    def open_ladder(self, game_id: str, seats: int) -> str | None:
        """Return the name of the ladder that rates challenges and queue matches, if any."""
        return self._open_names.get((game_id, seats))

    def get_scheduled(self, name: str) -> Ladder:
        """Return a ladder that schedules its own matches. An open ladder is refused."""
        ladder = self.get(name)
        if ladder.clock is None:
            paired = self._by_name.get(name.lower().removesuffix(OPEN_SUFFIX))
            advice = f"; {paired.name} does" if paired else ""
            raise Refusal(Code.FORBIDDEN, f"{ladder.name} schedules nothing{advice}")
        return ladder

    async def recount_within(self, seconds: float) -> bool:
        """Start a recount, and return whether it is done in `seconds`. It goes on either way."""
        task = self.tasks.start(retry_until_accepted(self.recounting.run_now))
        await asyncio.wait([task], timeout=seconds)
        return task.done() and not task.cancelled() and task.exception() is None

    async def _recount(self) -> None:
        progress: recount.Recount | None
        for progress in await self.database.read(recount.pending):
            while progress:
                progress = await self.database.write(recount.step, progress)
            self.generation += 1
