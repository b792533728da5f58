"""Routes for players' public profiles."""

from fastapi import APIRouter

from duelhall_protocol.requests import Label
from duelhall_server.api.dependencies import Inject
from duelhall_server.history import profiles
from duelhall_server.history.filters import SeasonNumber
from duelhall_server.history.service import HistoryService

router = APIRouter(prefix="/players", tags=["players"])
History = Inject[HistoryService]


@router.get("/{name}")
async def read_profile(name: Label, history: History) -> profiles.Profile:
    return await history.profile(name)


@router.get("/{name}/ratings/{ladder}")
async def read_rating_curve(
    name: Label,
    ladder: Label,
    history: History,
    season: SeasonNumber | None = None,
    version: Label | None = None,
) -> profiles.Curve:
    """Get the rating after each of the last 200 matches on that ladder, oldest first."""
    return await history.rating_curve(name, ladder, season, version)


@router.get("/{name}/versions/{ladder}")
async def read_versions(
    name: Label, ladder: Label, history: History, season: SeasonNumber | None = None
) -> profiles.Versions:
    """Get each version's rating and record on that ladder, the one that played last first."""
    return await history.versions(name, ladder, season)
