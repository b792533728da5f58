"""Creating, starting and cancelling tournaments."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_protocol.requests import Label
from duelhall_server.api.desk import AtDesk
from duelhall_server.api.routes.admin.bodies import ContestTerms, Moment, Order, Title
from duelhall_server.lobby.terms import checked_options
from duelhall_server.moments import in_words
from duelhall_server.storage import entries, tournaments
from duelhall_server.storage.schema import utc_now
from duelhall_server.tournaments.tournament import Format, Tournament

router = APIRouter(prefix="/tournaments")

_WEEK_MS = 7 * 86_400_000


class NewTournament(ContestTerms):
    name: Title
    game: Label
    format: Format = "round-robin"
    starts_at: Moment
    games: Annotated[int, Field(ge=1, le=1000)] = 2
    check_in_ms: Annotated[int, Field(ge=1000, le=_WEEK_MS)] = 3_600_000
    absence_ms: Annotated[int, Field(ge=0, le=_WEEK_MS)] = 120_000
    at_once: Annotated[int, Field(ge=1, le=1000)] | None = None
    seeding: Label | None = None
    """By default, the ladder that is named after the game."""


class NewStart(Order):
    starts_at: Moment | None = None
    """By default, now."""


@router.post("", status_code=201)
async def create_tournament(body: NewTournament, desk: AtDesk) -> Tournament:
    hall = desk.hall
    options = checked_options(hall.rulebooks.current(body.game), body.options)
    seeding = hall.ladders.named(body.seeding or body.game).name
    tournament = replace(Tournament(**body.model_dump()), options=options, seeding=seeding)
    if body.starts_at <= utc_now():
        message = f"starts_at: {in_words(body.starts_at)} has passed, and nobody could check in"
        raise Refusal(Code.BAD_MESSAGE, message)

    def create(db: Connection) -> None:
        entries.check_lists(db, body.groups, body.names)
        tournaments.create(db, tournament)

    async with hall.director.changing():
        await desk.action("create tournament", body.name, **body.given()).write(create)
    return tournament


@router.post("/{tournament}/start")
async def move_start(tournament: Label, body: NewStart, desk: AtDesk) -> Tournament:
    """Starts it now with those who have checked in, or at another time."""
    hall, starts_at = desk.hall, body.starts_at or utc_now()
    name = (await hall.database.read(tournaments.get, tournament)).name

    def move(db: Connection) -> None:
        tournaments.change(db, name, ["upcoming"], starts_at=starts_at)
        if starts_at <= utc_now() and len(tournaments.players(db, name)) < 2:
            raise Refusal(Code.FORBIDDEN, f"fewer than two players have checked in for {name}")

    async with hall.director.changing():
        await desk.action("start tournament", name, starts_at=starts_at).write(move)
    await hall.director.directing.run_now()
    return await hall.database.read(tournaments.get, name)


@router.post("/{tournament}/cancel")
async def cancel_tournament(tournament: Label, desk: AtDesk) -> Tournament:
    """No more games begin. Those that are running are played out."""
    hall = desk.hall
    name = (await hall.database.read(tournaments.get, tournament)).name
    async with hall.director.changing():
        cancelling = desk.action("cancel tournament", name)
        await cancelling.write(
            tournaments.change, name, ["upcoming", "running"], status="cancelled"
        )
    return await hall.database.read(tournaments.get, name)
