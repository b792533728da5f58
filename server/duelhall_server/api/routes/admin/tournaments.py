"""Creating, starting, rescheduling and cancelling tournaments."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_protocol.requests import Label
from duelhall_server.admin.context import AtDesk
from duelhall_server.api.routes.admin.bodies import ContestTerms, Moment, Order, Title
from duelhall_server.core.times import format_time, utc_now
from duelhall_server.ladders import entry_store
from duelhall_server.rules.catalog import checked_options
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.tournament import Format, Tournament

router = APIRouter(prefix="/tournaments")

_WEEK_MS = 7 * 86_400_000

# A caller who means "now" may give a time that has just passed. An older one is a slip.
_JUST_NOW = timedelta(minutes=1)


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
    """It may take the name of one that was called off, which becomes NAME.called-off-1."""
    application = desk.application
    options = checked_options(application.catalog.current(body.game), body.options)
    seeding = application.ladders.named(body.seeding or body.game).name
    tournament = replace(Tournament(**body.model_dump()), options=options, seeding=seeding)
    if body.starts_at <= utc_now():
        raise _has_passed(body.starts_at)

    def create(db: Connection) -> None:
        entry_store.check_lists(db, body.groups, body.names)
        tournament_store.create(db, tournament)

    async with application.director.changing():
        await desk.action("create tournament", body.name, **body.given()).write(create)
    await application.peers.broadcast_and_wait(
        application.matches.forget_finished
    )  # They name their tournament.
    return tournament


@router.post("/{tournament}/start")
async def move_start(tournament: Label, body: NewStart, desk: AtDesk) -> Tournament:
    """Starts it now with those who have checked in, or moves its start to a later time.

    A later time also revives one that was called off before its first game.
    """
    application, now = desk.application, utc_now()
    starts_at = body.starts_at or now
    name = (await application.database.read(tournament_store.get, tournament)).name
    if starts_at < now - _JUST_NOW:
        raise _has_passed(starts_at)

    def start(db: Connection) -> None:
        tournament_store.change(db, name, ["upcoming"], starts_at=starts_at)
        if len(tournament_store.players(db, name)) < 2:
            raise Refusal(Code.FORBIDDEN, f"fewer than two players have checked in for {name}")

    async with application.director.changing():
        if starts_at > now:
            moving = desk.action("reschedule tournament", name, starts_at=starts_at)
            await moving.write(tournament_store.reschedule, name, starts_at)
        else:
            await desk.action("start tournament", name, starts_at=starts_at).write(start)
    await application.director.directing.run_now()
    return await application.database.read(tournament_store.get, name)


@router.post("/{tournament}/cancel")
async def cancel_tournament(tournament: Label, desk: AtDesk) -> Tournament:
    """No more games begin. Those that are running are played out."""
    application = desk.application
    name = (await application.database.read(tournament_store.get, tournament)).name
    async with application.director.changing():
        cancelling = desk.action("cancel tournament", name)
        await cancelling.write(
            tournament_store.change, name, ["upcoming", "running"], status="cancelled"
        )
    return await application.database.read(tournament_store.get, name)


def _has_passed(start: datetime) -> Refusal:
    return Refusal(
        Code.BAD_MESSAGE, f"the start, {format_time(start)}, has passed; give a later one"
    )
