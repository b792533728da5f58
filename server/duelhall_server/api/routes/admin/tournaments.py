"""Routes with which operators create, start, reschedule and cancel tournaments."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from duelhall_protocol.messages import MAX_SEATS
from duelhall_protocol.requests import Label
from duelhall_server.admin.tournaments import TournamentAdmin
from duelhall_server.api.dependencies import Admin, Inject
from duelhall_server.api.routes.admin.bodies import AdminBody, ContestTerms, Moment, Slug
from duelhall_server.tournaments.tournament import MAX_ROUNDS, Format, Tournament

router = APIRouter(prefix="/tournaments")
Tournaments = Inject[TournamentAdmin]

_WEEK_MS = 7 * 86_400_000


class NewTournament(ContestTerms):
    name: Slug
    game: Label
    format: Format = "round-robin"
    starts_at: Moment
    seats: Annotated[int, Field(ge=2, le=MAX_SEATS)] | None = None
    """The number of players in each match. The default is the fewest that the game takes."""

    games: Annotated[int, Field(ge=1, le=1000)] | None = None
    """How many games each pairing plays. The default is one for each seat."""

    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    """For a Swiss tournament. The default is log2 of the number of players, rounded up."""

    check_in_ms: Annotated[int, Field(ge=1000, le=_WEEK_MS)] = 3_600_000
    absence_ms: Annotated[int, Field(ge=0, le=_WEEK_MS)] = 120_000
    at_once: Annotated[int, Field(ge=1, le=1000)] | None = None
    seeding: Label | None = None
    """By default, the game's own ladder for that number of seats, if it has one."""


class NewStart(AdminBody):
    starts_at: Moment | None = None
    """By default, now."""


@router.post("", status_code=201)
async def create_tournament(
    body: NewTournament, admin: Admin, tournaments: Tournaments
) -> Tournament:
    """Create a tournament. A cancelled one of the same name becomes NAME.called-off-1."""
    return await tournaments.create(admin, body.model_dump(), body.given())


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
