"""Matches, a page or one at a time."""

import asyncio
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query
from starlette.responses import Response
from typing_extensions import TypedDict

from duelhall_games import Game
from duelhall_games.registry import RetiredRules
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import State
from duelhall_protocol.requests import Label
from duelhall_server.api.dependencies import Anyone, AnyReader, LimitKey, TheHall
from duelhall_server.api.downloads import download
from duelhall_server.api.paging import Paging
from duelhall_server.history import match_queries, search
from duelhall_server.history.filters import Filters
from duelhall_server.history.replay_files import replay_file
from duelhall_server.matches import match_store
from duelhall_server.matches.log import MatchLog
from duelhall_server.matches.replay import replay_each_turn
from duelhall_server.matches.states import state_for

router = APIRouter(prefix="/matches", tags=["matches"])


# Replaying so many moves costs about as much as any other request, and counts as one.
_MOVES_A_REQUEST = 5


class States(TypedDict):
    states: list[State]


class FilteredPage(Filters, Paging):
    pass


@router.get("")
async def list_matches(
    application: TheHall, query: Annotated[FilteredPage, Query()]
) -> match_queries.Page:
    """Finished matches, newest first. Pass `next` as `cursor` for the page after."""
    page = await application.database.read(match_queries.page, query, query.limit, query.before)
    if query.card:
        page = replace(
            page, unsearched=await application.database.read_slow(search.unsearchable, query)
        )
    return page


@router.get("/{match_id}")
async def read_match(
    match_id: Label, application: TheHall, reader: AnyReader
) -> match_queries.MatchDetail:
    """Once a match is over, a player or a bot's owner also gets their own deck and notes."""
    return await application.database.read(match_queries.detail, match_id, reader)


@router.get("/{match_id}/replay", response_class=Response)
async def read_replay(
    match_id: Label, application: TheHall, reader: AnyReader, key: LimitKey
) -> Response:
    """A file for `duelhall replay`. One with hidden decks is for operators only."""
    game, log = await _to_replay(application, match_id, key)
    seen = await application.database.read(match_queries.detail, match_id, reader)
    return download(await asyncio.to_thread(replay_file, game, log, seen), match_id, "json")


@router.get("/{match_id}/states")
async def read_states(
    match_id: Label, application: TheHall, caller: Anyone, key: LimitKey
) -> States:
    """The state at each turn so far: a player's own, and for anyone else a spectator's."""
    game, log = await _to_replay(application, match_id, key)
    seat = log.setup.seat_of(caller.account.id if caller else None)
    return await asyncio.to_thread(
        lambda: States(states=[state_for(match, seat, 0) for match in replay_each_turn(game, log)])
    )


async def _to_replay(
    application: Any, match_id: str, key: str
) -> tuple[Game | RetiredRules, MatchLog]:
    log = await application.database.read(match_store.load, match_id)
    if log is None:
        raise Refusal(Code.NOT_FOUND, f"there is no match {match_id!r}")
    application.limiter.http.charge(key, len(log.moves) // _MOVES_A_REQUEST)
    return await application.catalog.for_reading(log.setup.rules), log
