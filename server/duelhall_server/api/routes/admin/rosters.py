"""Routes with which operators decide who may register, and import rosters."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request
from starlette.responses import Response

from duelhall_protocol.code_pages import CodePage
from duelhall_server.accounts import roster_store
from duelhall_server.accounts.roster_columns import FIELDS
from duelhall_server.accounts.roster_files import Headings, read_headings
from duelhall_server.admin.rosters import ImportedRoster, Roster, RosterAdmin
from duelhall_server.api.dependencies import Admin, Inject
from duelhall_server.api.downloads import download
from duelhall_server.api.routes.accounts import Policy
from duelhall_server.api.routes.admin.bodies import Slug

router = APIRouter()
Rosters = Inject[RosterAdmin]

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_FILE_TYPES = {
    "text/csv": {"schema": {"type": "string"}},
    _WORKBOOK: {"schema": {"type": "string", "format": "binary"}},
}
_FILE_BODY = {"requestBody": {"required": True, "content": _FILE_TYPES}}

Heading = Annotated[
    str | None,
    Query(max_length=1000, description="A heading of the file. An empty one takes no column."),
]
GivenCodePage = Annotated[
    CodePage | None, Query(description="Of text that is not Unicode. By default it is inferred.")
]


@dataclass(frozen=True)
class Groups:
    groups: list[roster_store.Group]


def _named_columns(
    name_column: Heading = None,
    first_name_column: Heading = None,
    last_name_column: Heading = None,
    email_column: Heading = None,
    id_column: Heading = None,
    login_column: Heading = None,
) -> dict[str, str]:
    given = name_column, first_name_column, last_name_column, email_column, id_column, login_column
    return {field: text for field, text in zip(FIELDS, given, strict=True) if text is not None}


@router.put("/registration")
async def set_registration(body: Policy, admin: Admin, rosters: Rosters) -> Policy:
    """Set who may register. Unless it is `open`, only members can see the server."""
    await rosters.set_registration(admin, body.registration)
    return body


@router.get("/groups")
async def list_groups(rosters: Rosters) -> Groups:
    return Groups(await rosters.list_groups())


@router.post("/roster-headings", openapi_extra=_FILE_BODY)
async def list_headings(request: Request, code_page: GivenCodePage = None) -> Headings:
    """List the headings of a roster's file, and those that an import would take."""
    return await asyncio.to_thread(read_headings, await request.body(), code_page)


@router.post("/groups/{group}", openapi_extra=_FILE_BODY)
async def import_roster(
    group: Slug,
    headings: Annotated[dict[str, str], Depends(_named_columns)],
    request: Request,
    admin: Admin,
    rosters: Rosters,
    code_page: GivenCodePage = None,
) -> ImportedRoster:
    """Make an invitation for each person who is new to the group. Nobody is removed."""
    return await rosters.import_file(admin, group, await request.body(), headings, code_page)


@router.get("/groups/{group}")
async def read_group(group: Slug, rosters: Rosters) -> Roster:
    return Roster(await rosters.members(group))


@router.get("/groups/{group}/export", response_class=Response)
async def export_group(group: Slug, request: Request, rosters: Rosters) -> Response:
    """Download CSV for a mail merge, with a link for each invitation that is still unused."""
    text = await rosters.invitations_csv(group, str(request.base_url))
    return download(text, f"{group}-invitations", "csv")


@router.delete("/groups/{group}/{member}", status_code=204)
async def remove_member(
    group: Slug, member: Annotated[int, Path(ge=1, lt=2**31)], admin: Admin, rosters: Rosters
) -> None:
    """Withdraw an invitation or, if it has been used, take its account out of the group.

    Their bots lose their places in the standings and marks of this group's ladders, even after
    the deadline. Nobody else's rating changes.
    """
    await rosters.remove(admin, group, member)
