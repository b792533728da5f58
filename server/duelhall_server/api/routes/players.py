"""Players' public profiles."""

from fastapi import APIRouter

from duelhall_protocol.requests import Label
from duelhall_server.api.callers import TheHall
from duelhall_server.history.filters import SeasonNumber
from duelhall_server.storage import profiles

router = APIRouter(prefix="/players", tags=["players"])


@router.get("/{name}")
async def read_profile(name: Label, hall: TheHall) -> profiles.Profile:
    return await hall.database.read(profiles.profile, name)


@router.get("/{name}/ratings/{ladder}")
async def read_rating_curve(
    name: Label,
    ladder: Label,
    hall: TheHall,
    season: SeasonNumber | None = None,
    version: Label | None = None,
) -> profiles.Curve:
    """The rating after each of the last 200 matches on that ladder, oldest first."""
    ladder = hall.ladders.named(ladder).name
    return await hall.database.read(profiles.curve, name, ladder, season, version)


@router.get("/{name}/versions/{ladder}")
async def read_versions(
    name: Label, ladder: Label, hall: TheHall, season: SeasonNumber | None = None
) -> profiles.Versions:
    """Each version's rating and record on that ladder, the one that played last first."""
    return await hall.database.read(
        profiles.versions, name, hall.ladders.named(ladder).name, season
    )
