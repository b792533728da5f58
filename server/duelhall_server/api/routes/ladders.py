"""Ladders, their standings and their entries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy import Connection
from starlette.responses import Response

from duelhall_protocol import Code, Refusal
from duelhall_protocol.requests import Label
from duelhall_server.accounts.sanctions import Benching
from duelhall_server.admin.context import AdminContext
from duelhall_server.api.dependencies import SLOW_QUERY, AnyReader, LimitKey, SignedIn, TheHall
from duelhall_server.api.downloads import Ranked, standings_sheet
from duelhall_server.api.leader_proxy import LEADER_ONLY
from duelhall_server.core.account import Account
from duelhall_server.core.times import utc_now
from duelhall_server.history import filters
from duelhall_server.ladders import entry_store
from duelhall_server.ladders.ladder import Ladder, Status
from duelhall_server.ladders.ladder_store import Season, seasons_of
from duelhall_server.ladders.standings import Standing, season_results, standings
from duelhall_server.ratings.marked_games import MIN_GAMES
from duelhall_server.ratings.marks import Analysis, analyse
from duelhall_server.ratings.rating_store import season_id

router = APIRouter(prefix="/ladders", tags=["ladders"])


@dataclass(frozen=True, kw_only=True)
class ShownLadder(Ladder):
    status: Status

    @classmethod
    def of(cls, ladder: Ladder) -> "ShownLadder":
        return cls(**vars(ladder), status=ladder.status_at(utc_now()))


@dataclass(frozen=True)
class Ladders:
    ladders: list[ShownLadder]


@dataclass(frozen=True, kw_only=True)
class RankedLadder(ShownLadder):
    season: int
    seasons: list[Season]
    standings: list[Standing]


@dataclass(frozen=True)
class Entry:
    name: str
    owner: str | None
    joined: bool
    """Whether it is connected and asking for matches."""

    benched: Benching | None


@dataclass(frozen=True)
class Entries:
    entries: list[Entry]
    trouble: str | None
    """Why the ladder starts matches only now and then, if it does."""


class When(filters.Query):
    season: filters.SeasonNumber | None = None
    until: filters.Until | None = None
    """Counts only the matches that had finished by then."""


class Fitting(When):
    latest_versions: bool = False
    """Ranks each bot's latest version, if that has enough games, and not all of them as one."""

    min_games: Annotated[int, Field(ge=1, le=1_000_000)] = MIN_GAMES
    """How many games a player needs for a place."""


class Sheet(Fitting):
    fit: bool = False
    """The Bradley-Terry standings, in place of the live ones."""


@router.get("")
async def list_ladders(application: TheHall) -> Ladders:
    return Ladders([ShownLadder.of(ladder) for ladder in application.ladders.all()])


@router.get("/{name}")
async def read_ladder(
    name: Label, application: TheHall, when: Annotated[When, Query()], key: LimitKey
) -> RankedLadder:
    """The standings come highest `rating - 2 * deviation` first, and provisional ones last."""
    ladder = application.ladders.named(name)

    def read(db: Connection) -> RankedLadder:
        seasons = seasons_of(db, ladder.name)
        rows = standings(db, season_id(db, ladder.name, when.season), when.until)
        return RankedLadder(
            **vars(ShownLadder.of(ladder)),
            season=when.season or seasons[-1].number,
            seasons=seasons,
            standings=list(rows.values()),
        )

    if not when.until:
        return await application.database.read(read)
    application.limiter.slow_queries.charge(key)
    return await application.database.read_slow(read)


@router.get("/{name}/analysis", dependencies=SLOW_QUERY)
async def analyse_ladder(
    name: Label, application: TheHall, how: Annotated[Fitting, Query()]
) -> Analysis:
    """A season's Bradley-Terry standings, Nash mixture and head-to-head records."""
    season = await application.database.read(
        season_id, application.ladders.named(name).name, how.season
    )

    def read(db: Connection) -> Analysis:
        results = season_results(db, season, how.until, by_version=how.latest_versions)
        return analyse(results, how.min_games)

    return await application.database.read_slow(read)


@router.get("/{name}/export", dependencies=SLOW_QUERY, response_class=Response)
async def export_standings(
    name: Label,
    application: TheHall,
    reader: AnyReader,
    key: LimitKey,
    how: Annotated[Sheet, Query()],
) -> Response:
    """The standings as CSV. An operator's also says who each owner is on the roster."""
    rows: Sequence[Ranked]
    discarded: list[str] = []
    if how.fit:
        rows, figures = (
            (await analyse_ladder(name, application, how)).standings,
            ["low", "high", "nash"],
        )
        discarded = ["discarded_entries", "discarded_versions", "discarded_games"]
    else:
        rows, figures = (
            (await read_ladder(name, application, how, key)).standings,
            ["deviation", "provisional"],
        )
    columns = ["version", "games", "rating", *figures]
    ladder = application.ladders.named(name)
    return await standings_sheet(application.database, reader, ladder, columns, rows, discarded)


@router.get("/{name}/entries", dependencies=LEADER_ONLY)
async def list_entries(name: Label, application: TheHall, reader: AnyReader) -> Entries:
    """The bots that have joined at any time, and have not been withdrawn."""
    ladder = application.ladders.named(name).name

    def entry(bot: Account, owner: str | None) -> Entry:
        benched = application.bench.of(bot.id)
        if benched and not reader.is_operator and reader.account_id not in (bot.id, bot.owner_key):
            benched = replace(benched, reason="its owner has been told why")
        return Entry(bot.name, owner, application.scheduler.has_joined(ladder, bot.id), benched)

    entered = await application.database.read(entry_store.entered, ladder)
    return Entries(
        [entry(*each) for each in entered], application.scheduler.backoff.trouble(ladder)
    )


@router.delete("/{name}/entries/{bot}", status_code=204, dependencies=LEADER_ONLY)
async def withdraw_entry(name: Label, bot: Label, application: TheHall, caller: SignedIn) -> None:
    """Frees the owner's place, and takes the bot out of the standings and marks.

    Its owner may do so until the ladder ends, and an operator at any time.
    """
    ladder = application.ladders.named(name)
    entered = await application.database.read(entry_store.entrant, bot)
    if caller.account.is_operator:
        withdrawing = AdminContext(application, caller.account).action(
            "withdraw", entered, ladder=ladder.name
        )
        await withdrawing.write(entry_store.withdraw, ladder.name, entered)
    elif entered.owner_id != caller.account.id:
        raise Refusal(Code.FORBIDDEN, "only its owner or an operator can withdraw a bot")
    elif ladder.status_at(utc_now()) == "closed":
        raise Refusal(Code.FORBIDDEN, f"{ladder.name} is closed, and its standings are final")
    else:
        await application.database.write(entry_store.withdraw, ladder.name, entered)
    await application.scheduler.dismiss(ladder.name, entered.id, "it has been withdrawn")
