"""Who is here, what is being played, and invitations."""

from itertools import islice

from fastapi import APIRouter
from pydantic import BaseModel

from duelhall_protocol.requests import DEFAULT_CLOCK, Label, Offer, TimeControl
from duelhall_server.accounts.names import HOUSE_PREFIX
from duelhall_server.api.dependencies import SignedIn, TheHall
from duelhall_server.api.leader_proxy import LEADER_ONLY
from duelhall_server.lobby import invitation_store

router = APIRouter(tags=["lobby"])

_MOST_LISTED = 50


class Present(BaseModel):
    name: str
    kind: str
    games: list[str] | None
    """The games that a bot said it plays. Null is any."""


class LiveMatch(BaseModel):
    id: str
    game: str
    players: list[str]
    turn: int
    rated: bool


class Lobby(BaseModel):
    house: list[Present]
    players: list[Present]
    matches: list[LiveMatch]
    queued: dict[str, int]
    queue_clock: TimeControl = DEFAULT_CLOCK
    """The clock of every match that the queue starts."""


class OpenInvitations(BaseModel):
    invitations: list[invitation_store.Invitation]


@router.get("/lobby")
async def read_lobby(application: TheHall) -> Lobby:
    """The house bots that are online, and the 50 newest of other players and of live matches."""
    await (
        application.peers.sync()
    )  # Or it might lack a match whose players have just seen it begin.
    house: list[Present] = []
    players: list[Present] = []
    for account, connection in application.connections.everyone():
        is_house = account.name.startswith(HOUSE_PREFIX)
        if is_house or len(players) < _MOST_LISTED:
            present = Present(name=account.name, kind=account.kind, games=connection.games)
            (house if is_house else players).append(present)
    contested = (each for each in application.directory.newest_first() if len(each.players) > 1)
    newest = list(islice(contested, _MOST_LISTED))
    matches = [
        LiveMatch(
            id=each.id,
            game=each.game,
            players=list(each.names),
            turn=turn,
            rated=each.ladder is not None,
        )
        for each, turn in zip(newest, await application.match_router.turns(newest), strict=True)
        if turn is not None
    ]
    return Lobby(
        house=house, players=players, matches=matches, queued=await application.lobby.queued()
    )


@router.post("/invitations", status_code=201)
async def invite(
    body: Offer, application: TheHall, caller: SignedIn
) -> invitation_store.Invitation:
    """The match starts once the host and someone else have both sent `attend` on the socket."""
    return await application.invitations.create(caller.account, body)


@router.get("/invitations")
async def list_invitations(application: TheHall, caller: SignedIn) -> OpenInvitations:
    """Your own that can still be taken up, newest first."""
    own = await application.database.read(invitation_store.list_open, caller.account.id)
    return OpenInvitations(invitations=own)


@router.get("/invitations/{invitation_id}")
async def read_invitation(
    invitation_id: Label, application: TheHall
) -> invitation_store.Invitation:
    return await application.database.read(invitation_store.get, invitation_id)


@router.delete("/invitations/{invitation_id}", status_code=204, dependencies=LEADER_ONLY)
async def withdraw_invitation(invitation_id: Label, application: TheHall, caller: SignedIn) -> None:
    await application.invitations.withdraw(caller.account, invitation_id)
