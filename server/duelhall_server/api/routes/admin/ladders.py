"""Creating ladders, changing their terms, and new seasons."""

from dataclasses import replace
from datetime import datetime

from fastapi import APIRouter
from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_protocol.requests import Label
from duelhall_server.admin.context import AtDesk
from duelhall_server.api.routes.admin.bodies import ContestTerms, Moment, Order, Title
from duelhall_server.api.routes.ladders import ShownLadder
from duelhall_server.core.times import format_time, utc_now
from duelhall_server.ladders import entry_store, ladder_store
from duelhall_server.ladders.ladder import Ladder
from duelhall_server.rules.catalog import checked_options

router = APIRouter(prefix="/ladders")


class Span(Order):
    starts_at: Moment | None = None
    ends_at: Moment | None = None


class LadderTerms(ContestTerms, Span):
    paused: bool = False


class NewLadder(LadderTerms):
    name: Title
    game: Label


@router.post("", status_code=201)
async def create_ladder(body: NewLadder, desk: AtDesk) -> ShownLadder:
    options = checked_options(desk.application.catalog.current(body.game), body.options)
    ladder = replace(Ladder(**body.model_dump()), options=options)
    ladder.check_span()
    _check_not_past(ladder.ends_at)

    def create(db: Connection) -> None:
        entry_store.check_lists(db, body.groups, body.names)
        ladder_store.create(db, ladder)

    await desk.action("create ladder", ladder.name, **body.given()).write(create)
    return await _reviewed(desk, ladder.name)


@router.patch("/{name}")
async def change_ladder(name: Label, body: LadderTerms, desk: AtDesk) -> ShownLadder:
    """Changes what the body names. Running matches keep their terms, and count."""
    ladder, changes = desk.application.ladders.scheduling(name), body.given()
    if "options" in changes:
        game = desk.application.catalog.current(ladder.game)
        changes["options"] = checked_options(game, ladder.options | body.options)

    def change(db: Connection) -> None:
        entry_store.check_lists(db, body.groups, [n for n in body.names if n not in ladder.names])
        changed = ladder_store.change(db, ladder.name, changes)
        changed.check_span()
        if changed.status_at(utc_now()) == "closed":
            _check_marks_stay(db, ladder, changed)

    await desk.action("change ladder", ladder.name, **changes).write(change)
    return await _reviewed(desk, ladder.name)


@router.post("/{name}/close")
async def close_ladder(name: Label, desk: AtDesk) -> ShownLadder:
    """Ends it now. Running matches are played out, and count."""
    ladder, now = desk.application.ladders.scheduling(name), utc_now()
    began = ladder.starts_at if ladder.starts_at and ladder.starts_at < now else None
    ended = {"starts_at": began, "ends_at": min(ladder.ends_at or now, now)}
    await desk.action("close ladder", ladder.name).write(ladder_store.change, ladder.name, ended)
    return await _reviewed(desk, ladder.name)


@router.post("/{name}/seasons", status_code=201)
async def start_season(name: Label, body: Span, desk: AtDesk) -> ShownLadder:
    """Everyone starts afresh, and the old season stays readable. The body replaces both dates."""
    ladder = desk.application.ladders.named(name)
    if body.starts_at or body.ends_at:
        desk.application.ladders.scheduling(name)
    _check_not_past(body.ends_at)

    def start(db: Connection) -> None:
        # The old season must not depend on the lists, which may change for the new one.
        for bot in entry_store.barred_entries(db, ladder):
            entry_store.withdraw(db, ladder.name, bot)
        ladder_store.start_season(db, ladder.name)
        ladder_store.change(db, ladder.name, {**body.model_dump(), "paused": False}).check_span()

    await desk.action("start season", ladder.name, **body.model_dump(exclude_none=True)).write(
        start
    )
    return await _reviewed(desk, ladder.name)


def _check_not_past(ends_at: datetime | None) -> None:
    if ends_at and ends_at <= utc_now():
        message = f"the end, {format_time(ends_at)}, has passed, so no match would be played"
        raise Refusal(Code.BAD_MESSAGE, f"{message}. Did you mean a later one?")


def _check_marks_stay(db: Connection, before: Ladder, after: Ladder) -> None:
    """Refuses new entry lists that would change a closed ladder's marks."""
    was, now = (entry_store.barred_entries(db, ladder) for ladder in (before, after))
    if was != now:
        raise Refusal(
            Code.FORBIDDEN,
            f"{before.name} has ended, and these lists would change who is in its marks; "
            "start a new season first, or withdraw a bot to disqualify it",
        )


async def _reviewed(desk: AtDesk, name: str) -> ShownLadder:
    await desk.application.cache_refresher.refresh()
    await desk.application.scheduler.review(name)
    return ShownLadder.of(desk.application.ladders.named(name))
