"""Queries on invitations to a match."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select

from duelhall_games import Deck
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Clock, Options
from duelhall_server.core.account import Account
from duelhall_server.core.ids import new_id
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import accounts, invitations, matches


@dataclass(frozen=True)
class Terms:
    """The terms on which a match is offered."""

    game: str
    seats: int
    options: Options
    clock: Clock | None
    rated: bool
    pool: str | None
    """The card pool's name, or null for the default pool."""


@dataclass(frozen=True)
class Invitation(Terms):
    """An invitation as anyone who has its link may see it."""

    id: str
    host: str
    expires_at: datetime
    match: str | None


# A match names the invitation that it came from, so one commit starts it and uses that up.
_MATCH = select(matches.c.id).where(matches.c.challenge == invitations.c.id).scalar_subquery()
_INVITATIONS = select(invitations, accounts.c.name, _MATCH.label("match")).join(accounts)


def create(
    db: Connection, host_id: int, terms: Terms, deck: str | Deck | None, lifetime_ms: int
) -> Invitation:
    """Store a new invitation, and delete those that have expired."""
    db.execute(delete(invitations).where(invitations.c.expires_at < utc_now()))
    invitation_id, expires_at = new_id(), utc_now() + timedelta(milliseconds=lifetime_ms)
    own = {"id": invitation_id, "host_id": host_id, "deck": deck, "expires_at": expires_at}
    db.execute(insert(invitations).values(**own, **vars(terms)))
    return get(db, invitation_id)


def get(db: Connection, invitation_id: str) -> Invitation:
    row = db.execute(_INVITATIONS.where(invitations.c.id == invitation_id)).first()
    if row is None or row.expires_at < utc_now():
        raise Refusal(Code.NOT_FOUND, "this invitation has expired or been withdrawn")
    return _invitation(row)


def host_and_deck(db: Connection, invitation_id: str) -> tuple[Account, str | Deck | None]:
    get(db, invitation_id)
    query = select(invitations.c.deck, *accounts.c["id", "name", "kind", "owner_id"]).join(accounts)
    deck, *host = db.execute(query.where(invitations.c.id == invitation_id)).one()
    return Account(*host), deck


def list_open(db: Connection, host_id: int) -> list[Invitation]:
    """Return a host's invitations that can still be taken up, newest first."""
    own = _INVITATIONS.where(invitations.c.host_id == host_id, _MATCH.is_(None))
    query = own.where(invitations.c.expires_at >= utc_now())
    return [_invitation(row) for row in db.execute(query.order_by(invitations.c.expires_at.desc()))]


def remove(db: Connection, host_id: int, invitation_id: str) -> None:
    if host_and_deck(db, invitation_id)[0].id != host_id:
        raise Refusal(Code.FORBIDDEN, "only its host can withdraw an invitation")
    db.execute(delete(invitations).where(invitations.c.id == invitation_id))


def _invitation(row: Row[Any]) -> Invitation:
    terms = (row.game, row.seats, row.options, row.clock, row.rated, row.pool)
    return Invitation(*terms, row.id, row.name, row.expires_at, row.match)
