"""What operators do to ladders: creating them, changing their terms, and new seasons."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.operators import AdminContext
from duelhall_server.core.times import format_time, utc_now
from duelhall_server.ladders import entry_store, ladder_store
from duelhall_server.ladders.ladder import Ladder, LadderWithStatus, new_open_ladder
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.ladders.scheduler import LadderScheduler
from duelhall_server.rpc.caches import CacheRefresher
from duelhall_server.rules.catalog import RulesCatalog, checked_options, checked_seats


@dataclass(eq=False)
class LadderAdmin:
    """Each method returns the ladder as it is afterwards."""

    catalog: RulesCatalog
    ladders: LadderRegistry
    scheduler: LadderScheduler
    caches: CacheRefresher

    async def create(
        self, admin: AdminContext, ladder: Ladder, given: dict[str, Any]
    ) -> LadderWithStatus:
        """Create a ladder, and the open ladder of its game and size if there is none.

        `given` holds the terms that the operator named. Without `seats`, it has the game's fewest.
        """
        game = self.catalog.current(ladder.game)
        options = checked_options(game, ladder.options)
        seats = checked_seats(game, options, given.get("seats"))
        ladder = replace(ladder, seats=seats, options=options)
        ladder.check_dates()
        _check_not_past(ladder.ends_at)

        def create(db: Connection) -> None:
            entry_store.check_lists(db, ladder.groups, ladder.names)
            ladder_store.ensure(db, [new_open_ladder(game, seats)])
            ladder_store.create(db, ladder)

        await admin.action("create ladder", ladder.name, **given).write(create)
        return await self._apply(ladder.name)

    async def change(
        self, admin: AdminContext, name: str, changes: dict[str, Any]
    ) -> LadderWithStatus:
        ladder = self.ladders.get_scheduled(name)
        if "options" in changes:
            game = self.catalog.current(ladder.game)
            changes["options"] = checked_options(game, ladder.options | changes["options"])
            checked_seats(game, changes["options"], ladder.seats)

        def change(db: Connection) -> None:
            new_names = [each for each in changes.get("names", []) if each not in ladder.names]
            entry_store.check_lists(db, changes.get("groups", []), new_names)
            changed = ladder_store.change(db, ladder.name, changes)
            changed.check_dates()
            if changed.status_at(utc_now()) == "closed":
                _check_marks_unchanged(db, ladder, changed)

        await admin.action("change ladder", ladder.name, **changes).write(change)
        return await self._apply(ladder.name)

    async def close(self, admin: AdminContext, name: str) -> LadderWithStatus:
        ladder, now = self.ladders.get_scheduled(name), utc_now()
        began = ladder.starts_at if ladder.starts_at and ladder.starts_at < now else None
        dates = {"starts_at": began, "ends_at": min(ladder.ends_at or now, now)}
        await admin.action("close ladder", ladder.name).write(
            ladder_store.change, ladder.name, dates
        )
        return await self._apply(ladder.name)

    async def start_season(
        self, admin: AdminContext, name: str, starts_at: datetime | None, ends_at: datetime | None
    ) -> LadderWithStatus:
        """End the current season, and begin one with these dates."""
        dates = {"starts_at": starts_at, "ends_at": ends_at}
        given = {key: moment for key, moment in dates.items() if moment}
        ladder = self.ladders.get_scheduled(name) if given else self.ladders.get(name)
        _check_not_past(ends_at)

        def start(db: Connection) -> None:
            # The old season must not depend on the lists, which may change for the new one.
            for bot in entry_store.entries_not_admitted(db, ladder):
                entry_store.withdraw(db, ladder.name, bot)
            ladder_store.start_season(db, ladder.name)
            ladder_store.change(db, ladder.name, {**dates, "paused": False}).check_dates()

        await admin.action("start season", ladder.name, **given).write(start)
        return await self._apply(ladder.name)

    async def _apply(self, name: str) -> LadderWithStatus:
        """Make a stored change take effect on every node, and for the bots that have joined."""
        await self.caches.refresh()
        await self.scheduler.recheck_entries(name)
        return LadderWithStatus.of(self.ladders.get(name))


def _check_not_past(ends_at: datetime | None) -> None:
    if ends_at and ends_at <= utc_now():
        message = f"the end, {format_time(ends_at)}, has passed, so no match would be played"
        raise Refusal(Code.BAD_MESSAGE, f"{message}. Did you mean a later one?")


def _check_marks_unchanged(db: Connection, before: Ladder, after: Ladder) -> None:
    """Refuse new entry lists that would change a closed ladder's marks."""
    was, now = (entry_store.entries_not_admitted(db, ladder) for ladder in (before, after))
    if was != now:
        raise Refusal(
            Code.FORBIDDEN,
            f"{before.name} has ended, and these lists would change who is in its marks; "
            "start a new season first, or withdraw a bot to disqualify it",
        )
