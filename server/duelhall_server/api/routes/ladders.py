"""Routes for ladders, their standings and their entries."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field
from starlette.responses import Response

from duelhall_protocol.requests import Label
from duelhall_server.api.dependencies import (
    SLOW_QUERY,
    Anyone,
    AnyReader,
    Inject,
    LimitKey,
    SignedIn,
)
from duelhall_server.api.downloads import download
from duelhall_server.api.leader_proxy import LEADER_ONLY
from duelhall_server.history import filters
from duelhall_server.ladders.ladder import LadderWithStatus
from duelhall_server.ladders.service import Entries, LadderService, RankedLadder
from duelhall_server.ratings.marked_games import MIN_GAMES
from duelhall_server.ratings.marks import Analysis

router = APIRouter(prefix="/ladders", tags=["ladders"])
Ladders = Inject[LadderService]


@dataclass(frozen=True)
class LadderList:
    ladders: list[LadderWithStatus]


class StandingsQuery(filters.QueryParameters):
    season: filters.SeasonNumber | None = None
    until: filters.Until | None = None
    """Counts only the matches that had finished by then."""


class MarksQuery(StandingsQuery):
    latest_versions: bool = False
    """Ranks each bot's latest version, if that has enough games, and not all of them as one."""

    min_games: Annotated[int, Field(ge=1, le=1_000_000)] = MIN_GAMES
    """How many games a player needs for a place."""


class ExportQuery(MarksQuery):
    fit: bool = False
    """The Bradley-Terry standings, in place of the live ones."""


@router.get("")
async def list_ladders(ladders: Ladders) -> LadderList:
    return LadderList(ladders.list_ladders())


@router.get("/{name}")
async def read_ladder(
    name: Label, query: Annotated[StandingsQuery, Query()], key: LimitKey, ladders: Ladders
) -> RankedLadder:
    """Get the standings: highest `rating - 2 * deviation` first, and provisional ratings last."""
    return await ladders.standings(name, query.season, query.until, key)


@router.get("/{name}/analysis", dependencies=SLOW_QUERY)
async def analyse_ladder(
    name: Label, query: Annotated[MarksQuery, Query()], ladders: Ladders
) -> Analysis:
    """Get a season's Bradley-Terry standings, Nash mixture and head-to-head records."""
    return await ladders.marks(
        name, query.season, query.until, query.latest_versions, query.min_games
    )


@router.get("/{name}/export", dependencies=SLOW_QUERY, response_class=Response)
async def export_standings(
    name: Label,
    query: Annotated[ExportQuery, Query()],
    reader: AnyReader,
    key: LimitKey,
    ladders: Ladders,
) -> Response:
    """Download the standings as CSV. An operator's also says who each owner is on the roster."""
    table = await (
        analyse_ladder(name, query, ladders)
        if query.fit
        else read_ladder(name, query, key, ladders)
    )
    ladder, text = await ladders.as_csv(name, table, with_roster=reader.is_operator)
    return download(text, f"{ladder.name}-standings", "csv")


@router.get("/{name}/entries", dependencies=LEADER_ONLY)
async def list_entries(name: Label, caller: Anyone, ladders: Ladders) -> Entries:
    """List the bots that have joined at any time, and have not been withdrawn."""
    return await ladders.entries(name, caller.account if caller else None)


@router.delete("/{name}/entries/{bot}", status_code=204, dependencies=LEADER_ONLY)
async def withdraw_entry(name: Label, bot: Label, caller: SignedIn, ladders: Ladders) -> None:
    """Free the owner's place, and take the bot out of the standings and marks.

    Its owner may do so until the ladder ends, and an operator at any time.
    """
    await ladders.withdraw(name, bot, caller.account)
