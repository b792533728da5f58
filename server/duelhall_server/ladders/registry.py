"""The ladders that there are, and the mending of their ratings after a void."""

from duelhall_protocol import Code, Refusal
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.db.database import Database
from duelhall_server.ladders import ladder_store
from duelhall_server.ladders.ladder import Ladder, standard_ladders
from duelhall_server.ratings import recount
from duelhall_server.rules.catalog import RulesCatalog


class LadderRegistry:
    def __init__(self, database: Database, catalog: RulesCatalog) -> None:
        self._database = database
        self._catalog = catalog
        self._by_name: dict[str, Ladder] = {}
        self.recounting = PeriodicTask(self._recount, seconds=30)
        self.edition = 0
        """Rises when ratings have changed other than by a match."""

    async def open(self) -> None:
        for game in self._catalog.games:
            for ladder in standard_ladders(game):
                await self._database.write(ladder_store.ensure, ladder)
        await self.reload()
        self.recounting.wake()

    async def reload(self) -> None:
        # Through the writer, so that of two reloads the later one stands.
        every = await self._database.write(ladder_store.list_all)
        self._by_name = {ladder.name.lower(): ladder for ladder in every}
        self.edition += 1

    def all(self) -> list[Ladder]:
        return list(self._by_name.values())

    def named(self, name: str) -> Ladder:
        if name.lower() not in self._by_name:
            known = ", ".join(ladder.name for ladder in self.all())
            raise Refusal(Code.NOT_FOUND, f"there is no ladder {name!r}; choose from: {known}")
        return self._by_name[name.lower()]

    def scheduling(self, name: str) -> Ladder:
        ladder = self.named(name)
        if ladder.clock is None:
            raise Refusal(Code.FORBIDDEN, f"{ladder.name} schedules nothing; {ladder.game} does")
        return ladder

    async def _recount(self) -> None:
        left: recount.Recount | None
        for left in await self._database.read(recount.pending):
            while left:
                left = await self._database.write(recount.step, left)
            self.edition += 1
