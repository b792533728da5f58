"""Answers requests about ladders: their standings, their marks and their entries."""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts import account_store
from duelhall_server.accounts.operators import AdminContext
from duelhall_server.accounts.sanctions import Benching
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.times import utc_now
from duelhall_server.db.database import Database
from duelhall_server.ladders import entry_store
from duelhall_server.ladders.benching import BenchedBots
from duelhall_server.ladders.ladder import Ladder, LadderWithStatus
from duelhall_server.ladders.ladder_store import Season, seasons_of
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.ladders.scheduler import LadderScheduler
from duelhall_server.ladders.standings import Standing, season_results, standings
from duelhall_server.ladders.standings_sheet import standings_csv
from duelhall_server.ratings.marks import Analysis, analyse
from duelhall_server.ratings.rating_store import season_id


@dataclass(frozen=True, kw_only=True)
class RankedLadder(LadderWithStatus):
    season: int
    seasons: list[Season]
    standings: list[Standing]


@dataclass(frozen=True)
class Entry:
    name: str
    owner: str | None
    hosted: bool
    joined: bool
    """Whether it is connected and asking for matches."""

    benched: Benching | None


@dataclass(frozen=True)
class Entries:
    entries: list[Entry]
    trouble: str | None
    """Why the ladder starts matches only now and then, if it does."""

    waiting: str | None
    """Why it starts none, if the bots that have joined have too few owners between them."""


@dataclass(eq=False)
class LadderService:
    """A `season` of None is the current one, and `until` leaves out matches that ended later."""

    database: Database
    ladders: LadderRegistry
    scheduler: LadderScheduler
    benched: BenchedBots
    limiter: Limiter

    def list_ladders(self) -> list[LadderWithStatus]:
        return [LadderWithStatus.of(ladder) for ladder in self.ladders.all()]

    async def standings(
        self, name: str, season: int | None, until: datetime | None, limit_key: str
    ) -> RankedLadder:
        """Return a ladder with its live standings. Past ones count as a slow query."""
        ladder = self.ladders.get(name)

        def read(db: Connection) -> RankedLadder:
            seasons = seasons_of(db, ladder.name)
            rows = standings(db, season_id(db, ladder.name, season), until)
            return RankedLadder(
                **vars(LadderWithStatus.of(ladder)),
                season=season or seasons[-1].number,
                seasons=seasons,
                standings=list(rows.values()),
            )

        if not until:
            return await self.database.read(read)
        self.limiter.slow_queries.charge(limit_key)
        return await self.database.read_slow(read)

    async def marks(
        self,
        name: str,
        season: int | None,
        until: datetime | None,
        by_version: bool,
        min_games: int,
    ) -> Analysis:
        """Return the standings that a fit over all of a season's games gives."""
        wanted = await self.database.read(season_id, self.ladders.get(name).name, season)
        return await self.database.read_slow(
            lambda db: analyse(season_results(db, wanted, until, by_version=by_version), min_games)
        )

    async def as_csv(
        self, name: str, table: RankedLadder | Analysis, *, with_roster: bool
    ) -> tuple[Ladder, str]:
        """Return the ladder, and its live standings or its marks as CSV."""
        ladder, columns = self.ladders.get(name), ["version", "games", "rating"]
        if isinstance(table, Analysis):
            columns += ["low", "high", "nash"]
            last = ["discarded_entries", "discarded_versions", "discarded_games"]
        else:
            columns, last = [*columns, "deviation", "provisional"], []
        groups = ladder.groups if with_roster else None
        return ladder, await standings_csv(self.database, table.standings, columns, groups, last)

    async def entries(self, name: str, caller: Account | None) -> Entries:
        """List a ladder's bots. Only its owner and operators learn why one is benched."""
        ladder, entries = self.ladders.get(name).name, []
        hosted = await self.database.read(account_store.hosted_ids)
        for bot, owner in await self.database.read(entry_store.list_entered, ladder):
            benched = self.benched.get(bot.id)
            may_read = caller and (caller.is_operator or caller.id in (bot.id, bot.owner_key))
            if benched and not may_read:
                benched = replace(benched, reason="its owner has been told why")
            joined = self.scheduler.has_joined(ladder, bot.id)
            entries.append(Entry(bot.name, owner, bot.id in hosted, joined, benched))
        shortage = self.scheduler.explain_shortage(self.ladders.get(name))
        return Entries(entries, self.scheduler.backoff.explain(ladder), shortage)

    async def withdraw(self, name: str, bot_name: str, caller: Account) -> None:
        """Take a bot off a ladder. Its owner may until the ladder ends, and an operator always."""
        ladder = self.ladders.get(name)
        bot = await self.database.read(entry_store.find_entrant, bot_name)
        if caller.is_operator:
            action = AdminContext(self.database, caller).action("withdraw", bot, ladder=ladder.name)
            await action.write(entry_store.withdraw, ladder.name, bot)
        elif bot.owner_id != caller.id:
            raise Refusal(Code.FORBIDDEN, "only its owner or an operator can withdraw a bot")
        elif ladder.status_at(utc_now()) == "closed":
            raise Refusal(Code.FORBIDDEN, f"{ladder.name} is closed, and its standings are final")
        else:
            await self.database.write(entry_store.withdraw, ladder.name, bot)
        await self.scheduler.dismiss(ladder.name, bot.id, "it has been withdrawn")
