"""Who may register, and the rosters that make invitations."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request
from starlette.responses import Response

from duelhall_protocol.code_pages import CodePage
from duelhall_server.accounts import roster_store
from duelhall_server.accounts.roster_columns import FIELDS
from duelhall_server.accounts.roster_files import (
    Headings,
    SkippedRow,
    read_headings,
    read_roster_file,
)
from duelhall_server.admin.context import AtDesk
from duelhall_server.api.downloads import sheet
from duelhall_server.api.routes.accounts import Policy
from duelhall_server.api.routes.admin.bodies import Title

router = APIRouter()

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


@dataclass(frozen=True)
class Roster:
    people: list[roster_store.Member]


@dataclass(frozen=True)
class Imported(Roster):
    added: int
    group: str
    """As it was first spelt."""

    columns: dict[str, str]
    """The heading that was taken for each of `name`, `first`, `last`, `email`, `id`, `login`."""

    skipped: list[SkippedRow]
    report: list[str]
    """How the file was read, in sentences."""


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
async def set_registration(body: Policy, desk: AtDesk) -> Policy:
    """Unless it is `open`, there are no new guests, and only members can see the server."""
    setting = desk.action("set registration", body.registration)
    await setting.write(roster_store.set_registration, body.registration)
    await desk.application.cache_refresher.refresh()
    return body


@router.get("/groups")
async def list_groups(desk: AtDesk) -> Groups:
    return Groups(await desk.application.database.read(roster_store.groups))


@router.post("/roster-headings", openapi_extra=_FILE_BODY)
async def list_headings(
    request: Request, desk: AtDesk, code_page: GivenCodePage = None
) -> Headings:
    """Lists the headings of a roster's file, and those that an import would take."""
    return await asyncio.to_thread(read_headings, await request.body(), code_page)


@router.post("/groups/{group}", openapi_extra=_FILE_BODY)
async def import_roster(
    group: Title,
    named: Annotated[dict[str, str], Depends(_named_columns)],
    request: Request,
    desk: AtDesk,
    code_page: GivenCodePage = None,
) -> Imported:
    """Makes an invitation for each person who is new to the group. It removes nobody."""
    database = desk.application.database
    file = await asyncio.to_thread(read_roster_file, await request.body(), named, code_page)
    group = await database.read(roster_store.stored_name, group)
    importing = desk.action("import roster", group, people=len(file.people))
    cells = {person: row.cells for person, row in file.people.items()}
    added = await importing.write(roster_store.add, group, cells)
    members = await database.read(roster_store.members, group)
    return Imported(members, added, group, file.columns, file.skipped, file.report())


@router.get("/groups/{group}")
async def read_group(group: Title, desk: AtDesk) -> Roster:
    return Roster(await desk.application.database.read(roster_store.members, group))


@router.get("/groups/{group}/export", response_class=Response)
async def export_group(group: Title, request: Request, desk: AtDesk) -> Response:
    """CSV for a mail merge, with a link for each invitation that is still unused."""
    # After the #, so that no proxy's log ever holds an invitation.
    rows = [
        {
            **vars(member),
            "account": "(deleted)" if member.account_deleted else member.account,
            "link": member.invitation and f"{request.base_url}join#{member.invitation}",
        }
        for member in await desk.application.database.read(roster_store.members, group)
    ]
    columns = ["name", "email", "reference", "account", "invitation", "link"]
    return sheet(f"{group}-invitations", columns, rows)


@router.delete("/groups/{group}/{member}", status_code=204)
async def remove_member(
    group: Title, member: Annotated[int, Path(ge=1, lt=2**31)], desk: AtDesk
) -> None:
    """Withdraws an invitation or, if it has been used, takes its account out of the group.

    Their bots lose their places in the standings and marks of this group's ladders, even after
    the deadline. Nobody else's rating changes.
    """
    application = desk.application
    await desk.action("remove from roster", group, id=member).write(
        roster_store.remove, group, member
    )
    for ladder in application.ladders.all():
        if group.lower() in map(str.lower, ladder.groups):
            await application.scheduler.review(ladder.name)
