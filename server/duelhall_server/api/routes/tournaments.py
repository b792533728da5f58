"""Tournaments, as anyone may follow them."""

from dataclasses import dataclass

from fastapi import APIRouter
from starlette.responses import Response

from duelhall_protocol.requests import Label
from duelhall_server.api.callers import IS_A_STUDY, AnyReader, TheHall
from duelhall_server.api.downloads import standings_sheet
from duelhall_server.storage import tournaments
from duelhall_server.tournaments.report import FIGURES, Report, report
from duelhall_server.tournaments.tournament import Tournament

router = APIRouter(prefix="/tournaments", tags=["tournaments"])


@dataclass(frozen=True)
class Tournaments:
    tournaments: list[Tournament]


@router.get("")
async def list_tournaments(hall: TheHall) -> Tournaments:
    """The latest start first."""
    return Tournaments(await hall.database.read(tournaments.every))


@router.get("/{tournament}", response_model=Report)
async def read_tournament(tournament: Label, hall: TheHall) -> Response:
    """A large one may be a few seconds old."""
    return Response(await hall.reports.of(tournament), media_type="application/json")


@router.get("/{tournament}/export", dependencies=IS_A_STUDY, response_class=Response)
async def export_places(tournament: Label, hall: TheHall, reader: AnyReader) -> Response:
    """The standings as CSV. An operator's also says who each owner is on the roster."""
    found = await hall.database.study(report, tournament)
    return await standings_sheet(hall.database, reader, found, FIGURES, found.standings)
