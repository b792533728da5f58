"""Routes with which operators create, start, reschedule and cancel tournaments."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from duelhall_protocol.requests import Label
from duelhall_server.admin.tournaments import TournamentAdmin
from duelhall_server.api.dependencies import Admin, Inject
from duelhall_server.api.routes.admin.bodies import AdminBody, ContestTerms, Moment, Slug
from duelhall_server.tournaments.tournament import Format, Tournament

router = APIRouter(prefix="/tournaments")
Tournaments = Inject[TournamentAdmin]

_WEEK_MS = 7 * 86_400_000


class NewTournament(ContestTerms):
    name: Slug
    game: Label
    format: Format = "round-robin"
    starts_at: Moment
    games: Annotated[int, Field(ge=1, le=1000)] = 2
    check_in_ms: Annotated[int, Field(ge=1000, le=_WEEK_MS)] = 3_600_000
    absence_ms: Annotated[int, Field(ge=0, le=_WEEK_MS)] = 120_000
    at_once: Annotated[int, Field(ge=1, le=1000)] | None = None
    seeding: Label | None = None
    """By default, the ladder that is named after the game."""


class NewStart(AdminBody):
    starts_at: Moment | None = None
    """By default, now."""


@router.post("", status_code=201)
async def create_tournament(
    body: NewTournament, admin: Admin, tournaments: Tournaments
) -> Tournament:
    """Create a tournament. A cancelled one of the same name becomes NAME.called-off-1."""
    return await tournaments.create(admin, Tournament(**body.model_dump()), body.given())


@router.post("/{tournament}/start")
async def move_start(
    tournament: Label, body: NewStart, admin: Admin, tournaments: Tournaments
) -> Tournament:
    """Start a tournament now with those who have checked in, or move its start to a later time.

    A later time also revives one that was called off before its first game.
    """
    return await tournaments.set_start(admin, tournament, body.starts_at)


@router.post("/{tournament}/cancel")
async def cancel_tournament(
    tournament: Label, admin: Admin, tournaments: Tournaments
) -> Tournament:
    """Call a tournament off. No more games begin, and running ones are played out."""
    return await tournaments.cancel(admin, tournament)
