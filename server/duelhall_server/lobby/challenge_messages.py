"""Builds what the players of a challenge are told, whether it is kept in memory or stored."""

import reprlib
from collections.abc import Sequence
from typing import Literal, TypeAlias

from duelhall_games import Game
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import ChallengeClosed, Challenged
from duelhall_server.core.account import Account
from duelhall_server.lobby.invitation_store import Terms
from duelhall_server.lobby.terms import can_be_rated

CloseReason: TypeAlias = Literal["declined", "expired", "withdrawn"]


def challenged_message(
    challenge_id: str, game: Game, terms: Terms, players: Sequence[Account], rematch: str | None
) -> Challenged:
    """Return the message that offers a challenge. The first of `players` is the challenger."""
    message = Challenged(
        type="challenged",
        challenge=challenge_id,
        challenger=players[0].name,
        players=[player.name for player in players],
        accepted=[],
        game=game.id,
        options=terms.options,
        rules=game.rules_hash,
        clock=terms.clock,
        rated=terms.rated and can_be_rated(players),
    )
    if terms.pool:
        message["pool"] = terms.pool
    if rematch:
        message["rematch"] = rematch
    return message


def closed_message(
    challenge_id: str, reason: CloseReason, by: Account | None = None, message: str | None = None
) -> ChallengeClosed:
    closed = ChallengeClosed(type="challenge_closed", challenge=challenge_id, reason=reason)
    if by:
        closed["by"] = by.name
    if message:
        closed["message"] = message
    return closed


def no_such_challenge(challenge_id: str) -> Refusal:
    message = f"there is no open challenge {reprlib.repr(challenge_id)}; it may be spent"
    return Refusal(Code.NOT_FOUND, message)
