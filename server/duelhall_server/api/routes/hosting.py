"""Routes with which an owner uploads a bot, and manages it while it is hosted."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request
from pydantic import AfterValidator, BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response

from duelhall_protocol.bot_archives import MAX_ARCHIVE_BYTES, size_in_words
from duelhall_protocol.requests import Label, Strict, printable
from duelhall_server.accounts.names import Name
from duelhall_server.api.dependencies import SLOW_QUERY, Inject, SignedIn
from duelhall_server.api.downloads import download
from duelhall_server.api.http_guard import guard_of
from duelhall_server.api.leader_proxy import LEADER_ONLY
from duelhall_server.hosting.descriptions import Hosting, Version, VersionWithLogs
from duelhall_server.hosting.log_store import BotLog, ListedLog
from duelhall_server.hosting.service import HostingChanges, HostingOverview, HostingService
from duelhall_server.hosting.uploads import UploadService

router = APIRouter(tags=["hosting"])
Service = Inject[HostingService]

_UPLOAD_TIMEOUT_MS = 10 * 60_000
_MAX_CONTESTS = 32
_MAX_NUMBER = 2**31 - 1
_BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}

Number = Annotated[int, Path(ge=1, le=_MAX_NUMBER)]
Filename = Annotated[str, Field(min_length=1, max_length=255), AfterValidator(printable)]
Contests = Annotated[list[Label], Field(max_length=_MAX_CONTESTS)]


class Changes(Strict):
    paused: bool | None = None
    live: Annotated[int, Field(ge=1, le=_MAX_NUMBER)] | None = None
    ladders: Contests | None = None
    tournaments: Contests | None = None


class BotLogs(BaseModel):
    logs: list[ListedLog]


@router.get("/hosting", dependencies=LEADER_ONLY)
async def read_overview(
    caller: SignedIn, service: Service, bot: Label | None = None
) -> HostingOverview:
    """Say whether you may upload, what `bot` or a new bot may enter, and how your bots are."""
    return await service.overview(caller.account, bot)


@router.post(
    "/bots/{name}/versions",
    status_code=201,
    openapi_extra={"requestBody": {"required": True, "content": _BINARY}},
)
async def upload_version(
    name: Name,
    request: Request,
    caller: SignedIn,
    uploads: Inject[UploadService],
    filename: Filename | None = None,
    ladder: Annotated[list[Label] | None, Query(max_length=_MAX_CONTESTS)] = None,
) -> Version:
    """Upload a zip, or one source file with its `filename`. This makes the bot if need be."""
    if int(request.headers.get("content-length", 0)) > MAX_ARCHIVE_BYTES:
        raise HTTPException(413, f"the limit on an upload is {size_in_words(MAX_ARCHIVE_BYTES)}")
    guard_of(request.scope).allow_slow_body(_UPLOAD_TIMEOUT_MS)
    return await uploads.upload(caller.account, name, filename, ladder or (), _body_of(request))


async def _body_of(request: Request) -> AsyncIterator[bytes]:
    try:
        async for chunk in request.stream():
            yield chunk
    except ClientDisconnect:
        raise HTTPException(400, "the upload was cut short") from None


@router.get("/bots/{name}/hosting", dependencies=LEADER_ONLY)
async def read_hosting(name: Label, caller: SignedIn, service: Service) -> Hosting:
    return await service.describe(caller.account, name)


@router.patch("/bots/{name}/hosting", dependencies=LEADER_ONLY)
async def change_hosting(name: Label, body: Changes, caller: SignedIn, service: Service) -> Hosting:
    """Pause or resume a bot, make another version `live`, or replace its ladders or tournaments."""
    return await service.change(caller.account, name, HostingChanges(**body.model_dump()))


@router.get("/bots/{name}/versions/{number}", dependencies=LEADER_ONLY)
async def read_version(
    name: Label, number: Number, caller: SignedIn, service: Service
) -> VersionWithLogs:
    return await service.version(caller.account, name, number)


@router.get(
    "/bots/{name}/versions/{number}/package", response_class=Response, dependencies=SLOW_QUERY
)
async def download_version(
    name: Label, number: Number, caller: SignedIn, service: Service
) -> Response:
    """Get a version's files as a zip."""
    stem, content = await service.package(caller.account, name, number)
    return download(content, stem, "zip")


@router.delete("/bots/{name}/versions/{number}", status_code=204)
async def delete_version(name: Label, number: Number, caller: SignedIn, service: Service) -> None:
    """Delete a version, unless it is live, frozen or playing a match."""
    await service.delete_version(caller.account, name, number)


@router.get("/bots/{name}/logs")
async def list_logs(name: Label, caller: SignedIn, service: Service) -> BotLogs:
    """List the matches of which your bot has a log, newest first."""
    return BotLogs(logs=await service.list_logs(caller.account, name))


@router.get("/bots/{name}/logs/{match_id}")
async def read_log(name: Label, match_id: Label, caller: SignedIn, service: Service) -> BotLog:
    return await service.log(caller.account, name, match_id)
