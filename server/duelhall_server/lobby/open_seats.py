"""Describes a place where players wait for others: a queue, or an invitation that is listed."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from duelhall_server.core.account import Account
from duelhall_server.lobby.invitation_store import Terms


@dataclass(frozen=True)
class OpenSeats:
    terms: Terms
    invitation: str | None
    """None for a queue."""

    accounts: list[Account]
    """An invitation's host and then the others, or those who have been longest in a queue."""

    count: int
    """How many are waiting. A queue may have more than `accounts` names."""

    @classmethod
    def at_invitation(
        cls, invitation_id: str, terms: Terms, accounts: Sequence[Account]
    ) -> "OpenSeats":
        bare = Terms(*(getattr(terms, each.name) for each in fields(Terms)))
        return cls(bare, invitation_id, list(accounts), len(accounts))
