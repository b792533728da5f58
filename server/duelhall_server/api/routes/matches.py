"""Matches, a page or one at a time."""

import asyncio
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response
from typing_extensions import TypedDict

from duelhall_games import Game
from duelhall_games.retired import RetiredRules
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import State
from duelhall_protocol.requests import Label
from duelhall_server.api.callers import Anyone, AnyReader, LimitKey, TheHall
from duelhall_server.api.downloads import download
from duelhall_server.api.paging import Paging
from duelhall_server.hall import Hall
from duelhall_server.history.filters import Filters
from duelhall_server.history.replay_files import replay_file
from duelhall_server.matches.log import Log
from duelhall_server.matches.replay import retrace
from duelhall_server.matches.states import state_for
from duelhall_server.storage import history, logs, search

router = APIRouter(prefix="/matches", tags=["matches"])


# Replaying so many moves costs about as much as any other request, and counts as one.
_MOVES_A_REQUEST = 5


class States(TypedDict):
    states: list[State]


class FilteredPage(Filters, Paging):
    pass


@router.get("")
async def list_matches(hall: TheHall, query: Annotated[FilteredPage, Query()]) -> history.Page:
    """Finished matches, newest first. Pass `next` as `cursor` for the page after."""
    page = await hall.database.read(history.page, query, query.limit, query.before)
    if query.card:
        page = replace(page, unsearched=await hall.database.study(search.unsearchable, query))
    return page


@router.get("/{match_id}")
async def read_match(match_id: Label, hall: TheHall, reader: AnyReader) -> history.MatchDetail:
    """Once a match is over, a player or a bot's owner also gets their own deck and notes."""
    return await hall.database.read(history.detail, match_id, reader)


@router.get("/{match_id}/replay", response_class=Response)
async def read_replay(match_id: Label, hall: TheHall, reader: AnyReader, key: LimitKey) -> Response:
    """A file for `duelhall replay`. One with hidden decks is for operators only."""
    game, log = await _to_replay(hall, match_id, key)
    seen = await hall.database.read(history.detail, match_id, reader)
    return download(await asyncio.to_thread(replay_file, game, log, seen), match_id, "json")


@router.get("/{match_id}/states")
async def read_states(match_id: Label, hall: TheHall, caller: Anyone, key: LimitKey) -> States:
    """The state at each turn so far: a player's own, and for anyone else a spectator's."""
    game, log = await _to_replay(hall, match_id, key)
    seat = log.setup.seat_of(caller.account.id if caller else None)
    return await asyncio.to_thread(
        lambda: States(states=[state_for(match, seat, 0) for match in retrace(game, log)])
    )


async def _to_replay(hall: Hall, match_id: str, key: str) -> tuple[Game | RetiredRules, Log]:
    log = await hall.database.read(logs.load, match_id)
    if log is None:
        raise Refusal(Code.NOT_FOUND, f"there is no match {match_id!r}")
    hall.limiter.http.charge(key, len(log.moves) // _MOVES_A_REQUEST)
    return await hall.rulebooks.for_reading(log.setup.rules), log
