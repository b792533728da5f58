"""Routes for who is online, what is being played, one's own matches, and invitations."""

from fastapi import APIRouter
from pydantic import BaseModel

from duelhall_protocol.requests import Invite, Label
from duelhall_server.api.dependencies import Inject, SignedIn
from duelhall_server.api.leader_proxy import LEADER_ONLY
from duelhall_server.lobby.invitation_store import Invitation
from duelhall_server.lobby.invitations import Invitations
from duelhall_server.lobby.overview import LobbyOverview, Overview
from duelhall_server.lobby.own_matches import OwnMatch, list_own_matches
from duelhall_server.matches.router import MatchRouter

router = APIRouter(tags=["lobby"])


class OpenInvitations(BaseModel):
    invitations: list[Invitation]


class OwnMatches(BaseModel):
    matches: list[OwnMatch]


@router.get("/lobby")
async def read_lobby(overview: Inject[LobbyOverview]) -> Overview:
    """List the house bots, who is waiting, and the 50 newest other players and live matches."""
    return await overview.read()


@router.get("/me/matches")
async def list_my_matches(caller: SignedIn, match_router: Inject[MatchRouter]) -> OwnMatches:
    """List your running matches: first those that await your move, the least time left first."""
    return OwnMatches(matches=await list_own_matches(match_router, caller.account.id))


@router.post("/invitations", status_code=201)
async def invite(body: Invite, caller: SignedIn, invitations: Inject[Invitations]) -> Invitation:
    """Make an invitation. Its match starts once you and enough others have sent `attend`."""
    return await invitations.create(caller.account, body)


@router.get("/invitations")
async def list_invitations(caller: SignedIn, invitations: Inject[Invitations]) -> OpenInvitations:
    """List your open invitations, and the correspondence offers that you have made or accepted."""
    return OpenInvitations(invitations=await invitations.list_open(caller.account))


@router.get("/invitations/{invitation_id}")
async def read_invitation(invitation_id: Label, invitations: Inject[Invitations]) -> Invitation:
    return await invitations.get(invitation_id)


@router.delete("/invitations/{invitation_id}", status_code=204, dependencies=LEADER_ONLY)
async def withdraw_invitation(
    invitation_id: Label, caller: SignedIn, invitations: Inject[Invitations]
) -> None:
    """Withdraw your invitation, or give up your seat at one to a correspondence match."""
    await invitations.withdraw(caller.account, invitation_id)
