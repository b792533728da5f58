"""Who may register, and the rosters that make invitations."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Path, Request
from starlette.responses import Response

from duelhall_server.accounts.rosters import read_roster
from duelhall_server.api.desk import AtDesk
from duelhall_server.api.downloads import sheet
from duelhall_server.api.routes.accounts import Policy
from duelhall_server.api.routes.admin.bodies import Title
from duelhall_server.storage import roster

router = APIRouter()

_CSV_BODY = {
    "requestBody": {"required": True, "content": {"text/csv": {"schema": {"type": "string"}}}}
}


@dataclass(frozen=True)
class Groups:
    groups: list[roster.Group]


@dataclass(frozen=True)
class Roster:
    people: list[roster.Member]


@dataclass(frozen=True)
class Imported(Roster):
    added: int


@router.put("/registration")
async def set_registration(body: Policy, desk: AtDesk) -> Policy:
    """Unless it is `open`, there are no new guests, and only members can see the server."""
    setting = desk.action("set registration", body.registration)
    await setting.write(roster.set_registration, body.registration)
    await desk.hall.upkeep.refresh()
    return body


@router.get("/groups")
async def list_groups(desk: AtDesk) -> Groups:
    return Groups(await desk.hall.database.read(roster.groups))


@router.post("/groups/{group}", openapi_extra=_CSV_BODY)
async def import_roster(group: Title, request: Request, desk: AtDesk) -> Imported:
    """Makes an invitation for each person who is new to the group. It removes nobody."""
    people = await asyncio.to_thread(read_roster, await request.body())
    importing = desk.action("import roster", group, people=len(people))
    added = await importing.write(roster.add, group, people)
    return Imported(await desk.hall.database.read(roster.members, group), added)


@router.get("/groups/{group}")
async def read_group(group: Title, desk: AtDesk) -> Roster:
    return Roster(await desk.hall.database.read(roster.members, group))


@router.get("/groups/{group}/export", response_class=Response)
async def export_group(group: Title, request: Request, desk: AtDesk) -> Response:
    """CSV for a mail merge, with a link for each invitation that is still unused."""
    # After the #, so that no proxy's log ever holds an invitation.
    rows = [
        {
            **vars(member),
            "link": member.invitation and f"{request.base_url}join#{member.invitation}",
        }
        for member in await desk.hall.database.read(roster.members, group)
    ]
    columns = ["name", "email", "reference", "account", "invitation", "link"]
    return sheet(f"{group}-invitations", columns, rows)


@router.delete("/groups/{group}/{member}", status_code=204)
async def remove_member(
    group: Title, member: Annotated[int, Path(ge=1, lt=2**31)], desk: AtDesk
) -> None:
    """Withdraws an invitation or, if it has been used, takes its account out of the group."""
    hall = desk.hall
    await desk.action("remove from roster", group, id=member).write(roster.remove, group, member)
    for ladder in hall.ladders.all():
        if group in ladder.groups:
            await hall.scheduler.review(ladder.name)
