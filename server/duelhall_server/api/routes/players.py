"""Players' public profiles."""

from fastapi import APIRouter

from duelhall_protocol.requests import Label
from duelhall_server.api.dependencies import TheHall
from duelhall_server.history import profiles
from duelhall_server.history.filters import SeasonNumber

router = APIRouter(prefix="/players", tags=["players"])


@router.get("/{name}")
async def read_profile(name: Label, application: TheHall) -> profiles.Profile:
    return await application.database.read(profiles.profile, name)


@router.get("/{name}/ratings/{ladder}")
async def read_rating_curve(
    name: Label,
    ladder: Label,
    application: TheHall,
    season: SeasonNumber | None = None,
    version: Label | None = None,
) -> profiles.Curve:
    """The rating after each of the last 200 matches on that ladder, oldest first."""
    ladder = application.ladders.named(ladder).name
    return await application.database.read(profiles.curve, name, ladder, season, version)


@router.get("/{name}/versions/{ladder}")
async def read_versions(
    name: Label, ladder: Label, application: TheHall, season: SeasonNumber | None = None
) -> profiles.Versions:
    """Each version's rating and record on that ladder, the one that played last first."""
    return await application.database.read(
        profiles.versions, name, application.ladders.named(ladder).name, season
    )
