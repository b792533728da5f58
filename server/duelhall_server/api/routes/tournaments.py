"""Routes with which anyone can follow a tournament."""

from dataclasses import dataclass

from fastapi import APIRouter
from starlette.responses import Response

from duelhall_protocol.requests import Label
from duelhall_server.api.dependencies import SLOW_QUERY, AnyReader, Inject
from duelhall_server.api.downloads import download
from duelhall_server.tournaments.report import Report
from duelhall_server.tournaments.service import TournamentService
from duelhall_server.tournaments.tournament import Tournament

router = APIRouter(prefix="/tournaments", tags=["tournaments"])
Tournaments = Inject[TournamentService]


@dataclass(frozen=True)
class TournamentList:
    tournaments: list[Tournament]


@router.get("")
async def list_tournaments(tournaments: Tournaments) -> TournamentList:
    """List the tournaments, the latest start first."""
    return TournamentList(await tournaments.list_tournaments())


@router.get("/{tournament}", response_model=Report)
async def read_tournament(tournament: Label, tournaments: Tournaments) -> Response:
    """Get the standings and the pairings. A large tournament's may be a few seconds old."""
    return Response(await tournaments.report_json(tournament), media_type="application/json")


@router.get("/{tournament}/export", dependencies=SLOW_QUERY, response_class=Response)
async def export_places(tournament: Label, reader: AnyReader, tournaments: Tournaments) -> Response:
    """Download the standings as CSV. An operator's also says who each owner is on the roster."""
    found, text = await tournaments.standings_csv(tournament, with_roster=reader.is_operator)
    return download(text, f"{found.name}-standings", "csv")
