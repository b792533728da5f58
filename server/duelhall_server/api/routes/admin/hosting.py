"""Routes with which operators manage runners, and get the versions that a ladder has frozen."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field
from starlette.responses import Response

from duelhall_protocol.requests import Label
from duelhall_server.admin.hosting import HostingAdmin, OnlineRunner
from duelhall_server.api.dependencies import SLOW_QUERY, Admin, Inject
from duelhall_server.api.downloads import download
from duelhall_server.api.routes.admin.bodies import AdminBody
from duelhall_server.history.filters import SeasonNumber
from duelhall_server.hosting.runner_tokens import NewRunnerToken, RunnerToken
from duelhall_server.hosting.submissions import Submissions

router = APIRouter()
downloads = APIRouter()
"""Routes whose answers are too large to pass through the leader."""

Service = Inject[HostingAdmin]


class RunnerTokenName(AdminBody):
    name: Annotated[Label, Field(min_length=1)]


@dataclass(frozen=True)
class RunnerTokens:
    tokens: list[RunnerToken]


@dataclass(frozen=True)
class Runners:
    runners: list[OnlineRunner]


@router.post("/runner-tokens", status_code=201)
async def create_runner_token(
    body: RunnerTokenName, admin: Admin, service: Service
) -> NewRunnerToken:
    """Make a token for `duelhall runner`. It is shown this once, and runners may share it."""
    return await service.create_token(admin, body.name)


@router.get("/runner-tokens")
async def list_runner_tokens(service: Service) -> RunnerTokens:
    return RunnerTokens(await service.list_tokens())


@router.delete("/runner-tokens/{token_id}", status_code=204)
async def revoke_runner_token(token_id: Label, admin: Admin, service: Service) -> None:
    """Revoke a token. Its runners lose their bots at once."""
    await service.revoke_token(admin, token_id)


@router.get("/runners")
async def list_runners(service: Service) -> Runners:
    return Runners(await service.list_runners())


@router.get("/ladders/{name}/versions")
async def list_frozen_versions(
    name: Label, service: Service, season: SeasonNumber | None = None
) -> Submissions:
    """List the version that the deadline has frozen for each entry, or before it the live one."""
    return await service.list_versions(name, season)


@downloads.get("/ladders/{name}/versions.zip", response_class=Response, dependencies=SLOW_QUERY)
async def download_frozen_versions(
    name: Label, admin: Admin, service: Service, season: SeasonNumber | None = None
) -> Response:
    """Get those versions as one zip, with a folder for each bot and `index.csv`."""
    ladder, content = await service.download_versions(admin, name, season)
    return download(content, f"{ladder}-bots", "zip")
