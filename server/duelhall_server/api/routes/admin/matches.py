"""Settling a dispute."""

from contextlib import nullcontext

from fastapi import APIRouter
from pydantic import BaseModel

from duelhall_protocol.requests import Label
from duelhall_server.admin.context import AtDesk
from duelhall_server.api.routes.admin.bodies import Reasoned
from duelhall_server.history import match_queries
from duelhall_server.matches import result_store

router = APIRouter(prefix="/matches")

_RECOUNT_SECONDS = 3


class Voided(BaseModel):
    recomputing: bool
    """True if the season is so long that its ratings are still being worked out."""


@router.post("/{match_id}/abort", status_code=204)
async def abort_match(match_id: Label, body: Reasoned, desk: AtDesk) -> None:
    """Ends a running match without a winner, unrated."""
    await desk.application.match_router.abort(match_id)
    await desk.action("abort match", match_id, reason=body.reason).write(lambda _: None)


@router.post("/{match_id}/void")
async def void_match(match_id: Label, body: Reasoned, desk: AtDesk) -> Voided:
    """Makes a finished match count for nothing. It stays in the history.

    This changes the ratings and marks of its ladder, also after the deadline.
    """
    application = desk.application
    match = await application.database.read(match_queries.detail, match_id, match_queries.Reader())
    name = match.tournament
    async with application.director.voiding(name, match_id) if name else nullcontext():
        await desk.action("void match", match_id, reason=body.reason).write(
            result_store.void, match_id
        )
    await application.peers.broadcast_and_wait(application.matches.forget_finished)
    return Voided(recomputing=match.rated and not await application.mend_ratings(_RECOUNT_SECONDS))
