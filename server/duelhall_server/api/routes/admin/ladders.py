"""Routes with which operators create ladders, change their terms and start seasons."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from duelhall_protocol.messages import MAX_SEATS
from duelhall_protocol.requests import Label
from duelhall_server.admin.ladders import LadderAdmin
from duelhall_server.api.dependencies import Admin, Inject
from duelhall_server.api.routes.admin.bodies import AdminBody, ContestTerms, Moment, Slug
from duelhall_server.ladders.ladder import Ladder, LadderWithStatus

router = APIRouter(prefix="/ladders")
Ladders = Inject[LadderAdmin]


class Dates(AdminBody):
    starts_at: Moment | None = None
    ends_at: Moment | None = None


class LadderTerms(ContestTerms, Dates):
    paused: bool = False
    house: bool = False
    """Whether the house bots join it."""


class NewLadder(LadderTerms):
    name: Slug
    game: Label
    seats: Annotated[int, Field(ge=2, le=MAX_SEATS)] | None = None
    """The number of players in each match. The default is the fewest that the game takes."""


@router.post("", status_code=201)
async def create_ladder(body: NewLadder, admin: Admin, ladders: Ladders) -> LadderWithStatus:
    return await ladders.create(admin, Ladder(**body.model_dump(exclude={"seats"})), body.given())


@router.patch("/{name}")
async def change_ladder(
    name: Label, body: LadderTerms, admin: Admin, ladders: Ladders
) -> LadderWithStatus:
    """Change the terms that the body names. Running matches keep their terms, and count."""
    return await ladders.change(admin, name, body.given())


@router.post("/{name}/close")
async def close_ladder(name: Label, admin: Admin, ladders: Ladders) -> LadderWithStatus:
    """End a ladder now. Running matches are played out, and count."""
    return await ladders.close(admin, name)


@router.post("/{name}/seasons", status_code=201)
async def start_season(
    name: Label, body: Dates, admin: Admin, ladders: Ladders
) -> LadderWithStatus:
    """Start a season with new ratings and these dates. The old season stays readable."""
    return await ladders.start_season(admin, name, body.starts_at, body.ends_at)
