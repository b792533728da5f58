"""Routes with which operators find matches and settle disputes."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from duelhall_protocol.requests import Label
from duelhall_server.admin.match_search import FoundMatches
from duelhall_server.admin.matches import MatchAdmin
from duelhall_server.api.dependencies import Admin, Inject
from duelhall_server.api.paging import Paging
from duelhall_server.api.routes.admin.bodies import WithReason

router = APIRouter(prefix="/matches")
Matches = Inject[MatchAdmin]


class MatchSearch(Paging):
    search: Label = ""
    """A match's id, or part of a name, of an owner's name, or of a roster's name, email or id."""


class Voided(BaseModel):
    recomputing: bool
    """True if the season is so long that its ratings are still being worked out."""


@router.get("")
async def find_matches(query: Annotated[MatchSearch, Query()], matches: Matches) -> FoundMatches:
    """Find running and finished matches, newest first. A person's include those of their bots."""
    return await matches.search(query.search, query.limit, query.before)


@router.post("/{match_id}/abort", status_code=204)
async def abort_match(match_id: Label, body: WithReason, admin: Admin, matches: Matches) -> None:
    """End a running match without a winner, unrated."""
    await matches.abort(admin, match_id, body.reason)


@router.post("/{match_id}/void")
async def void_match(match_id: Label, body: WithReason, admin: Admin, matches: Matches) -> Voided:
    """Make a finished match count for nothing. It stays in the history.

    This changes the ratings and marks of its ladder, also after the deadline.
    """
    return Voided(recomputing=await matches.void(admin, match_id, body.reason))
