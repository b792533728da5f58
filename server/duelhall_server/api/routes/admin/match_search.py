"""Finding a person's matches, with the roster's name for each player."""

import reprlib
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_protocol.requests import Label
from duelhall_server.admin import account_search
from duelhall_server.admin.context import AtDesk
from duelhall_server.api.paging import Paging
from duelhall_server.history import match_queries, search
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import MatchSummary

router = APIRouter(prefix="/matches")

# Each account costs a query.
_MOST_ACCOUNTS = 200


class MatchSearch(Paging):
    search: Label = ""
    """A match's id, or part of a name, of an owner's name, or of a roster's name, email or id."""


@dataclass(frozen=True)
class FoundMatches:
    running: list[MatchSummary]
    """On the first page only, and at most `limit` of them."""

    more_running: bool
    matches: list[MatchSummary]
    next: str | None
    roster_names: dict[str, str]
    """Who each of their players, or its owner, is on a roster."""


@router.get("")
async def find_matches(desk: AtDesk, query: Annotated[MatchSearch, Query()]) -> FoundMatches:
    """Running and finished matches, newest first. A person's include those of their bots."""
    return await desk.application.database.read(_find, query.search, query.limit, query.before)


def _find(db: Connection, text: str, limit: int, before: int | None) -> FoundMatches:
    if found := match_queries.by_ids(db, [text]):
        return _with_names(db, found, None, more_running=False)
    players = account_search.players_like(db, text) if text else None
    if players is None:
        finishes = search.newest(db, Filters(), before, limit + 1)
    elif len(players) <= _MOST_ACCOUNTS:
        finishes = search.newest_of(db, players, before, limit + 1)
    else:
        message = f"{reprlib.repr(text)} fits {len(players)} accounts; type more of the name"
        raise Refusal(Code.BAD_MESSAGE, message)
    running = match_queries.running(db, players, limit + 1) if before is None else []
    cursor = str(finishes[limit - 1]) if len(finishes) > limit else None
    found = running[:limit] + match_queries.summaries(db, finishes[:limit])
    return _with_names(db, found, cursor, more_running=len(running) > limit)


def _with_names(
    db: Connection, found: list[MatchSummary], cursor: str | None, *, more_running: bool
) -> FoundMatches:
    return FoundMatches(
        running=[match for match in found if not match.result],
        more_running=more_running,
        matches=[match for match in found if match.result],
        next=cursor,
        roster_names=account_search.roster_names(db, {name for m in found for name in m.players}),
    )
