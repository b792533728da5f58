"""Tournaments, as anyone may follow them."""

from dataclasses import dataclass

from fastapi import APIRouter
from starlette.responses import Response

from duelhall_protocol.requests import Label
from duelhall_server.api.dependencies import SLOW_QUERY, AnyReader, TheHall
from duelhall_server.api.downloads import standings_sheet
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.report import FIGURES, Report, report
from duelhall_server.tournaments.tournament import Tournament

router = APIRouter(prefix="/tournaments", tags=["tournaments"])


@dataclass(frozen=True)
class Tournaments:
    tournaments: list[Tournament]


@router.get("")
async def list_tournaments(application: TheHall) -> Tournaments:
    """The latest start first."""
    return Tournaments(await application.database.read(tournament_store.list_all))


@router.get("/{tournament}", response_model=Report)
async def read_tournament(tournament: Label, application: TheHall) -> Response:
    """A large one may be a few seconds old."""
    return Response(await application.reports.of(tournament), media_type="application/json")


@router.get("/{tournament}/export", dependencies=SLOW_QUERY, response_class=Response)
async def export_places(tournament: Label, application: TheHall, reader: AnyReader) -> Response:
    """The standings as CSV. An operator's also says who each owner is on the roster."""
    found = await application.database.read_slow(report, tournament)
    return await standings_sheet(application.database, reader, found, FIGURES, found.standings)
