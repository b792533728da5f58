"""Queries on invitations to a match."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, delete, insert, or_, select

from duelhall_games import Deck
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Clock, Options
from duelhall_server.core.account import Account
from duelhall_server.core.ids import new_id
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import accounts, invitations, invitees, matches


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

    @property
    def is_correspondence(self) -> bool:
        return self.clock is not None and "days" in self.clock


@dataclass(frozen=True)
class Invitation(Terms):
    """An invitation as anyone who has its link may see it."""

    id: str
    host: str
    expires_at: datetime
    match: str | None
    listed: bool
    """Whether the lobby shows it."""

    challenged: list[str]
    """If it is a correspondence challenge, the players whom it names."""

    accepted: list[str]
    """In correspondence, those besides the host who have taken a seat."""


# A match names the invitation that it came from, so one commit starts it and uses that up.
_MATCH = select(matches.c.id).where(matches.c.challenge == invitations.c.id).scalar_subquery()
_INVITATIONS = select(invitations, accounts.c.name, _MATCH.label("match")).join(accounts)


def is_open() -> ColumnElement[bool]:
    """Return the condition that an invitation can still be taken up."""
    return and_(invitations.c.expires_at >= utc_now(), _MATCH.is_(None))


def create(
    db: Connection,
    host_id: int,
    terms: Terms,
    deck: str | Deck | None,
    lifetime_ms: int,
    listed: bool,
) -> str:
    """Store a new invitation, and return its id."""
    invitation_id = new_id()
    _insert(db, terms, lifetime_ms, id=invitation_id, host_id=host_id, deck=deck, listed=listed)
    return invitation_id


def create_challenge(
    db: Connection, offer_id: str, host_id: int, terms: Terms, lifetime_ms: int, rematch: str | None
) -> None:
    """Store an invitation that has no link, and is for the players in `invitees` alone."""
    _insert(
        db, terms, lifetime_ms, id=offer_id, host_id=host_id, is_challenge=True, rematch=rematch
    )


def get(db: Connection, invitation_id: str) -> Invitation:
    has_link = (~invitations.c.is_challenge, invitations.c.expires_at >= utc_now())
    if found := _find(db, invitations.c.id == invitation_id, *has_link):
        return found[0]
    raise Refusal(Code.NOT_FOUND, "this invitation has expired or been withdrawn")


def host_and_deck(db: Connection, invitation_id: str) -> tuple[Account, str | Deck | None]:
    get(db, invitation_id)
    query = select(invitations.c.deck, *accounts.c["id", "name", "kind", "owner_id"]).join(accounts)
    deck, *host = db.execute(query.where(invitations.c.id == invitation_id)).one()
    return Account(*host), deck


def list_open(db: Connection, host_id: int) -> list[Invitation]:
    """Return a host's invitations that can still be taken up."""
    return _find(db, invitations.c.host_id == host_id, is_open())


def list_agreed(db: Connection, account_id: int) -> list[Invitation]:
    """Return the open invitations that an account has made or has taken a seat at."""
    seated = select(invitees.c.invitation_id).filter_by(account_id=account_id, accepted=True)
    is_own = or_(invitations.c.host_id == account_id, invitations.c.id.in_(seated))
    return _find(db, is_own, is_open())


def remove(db: Connection, host_id: int, invitation_id: str) -> None:
    if host_and_deck(db, invitation_id)[0].id != host_id:
        raise Refusal(Code.FORBIDDEN, "only its host can withdraw an invitation")
    delete_by_id(db, invitation_id)


def delete_by_id(db: Connection, invitation_id: str) -> None:
    db.execute(delete(invitations).where(invitations.c.id == invitation_id))


def terms_of(row: Row[*tuple[Any, ...]]) -> Terms:
    return Terms(row.game, row.seats, row.options, row.clock, row.rated, row.pool)


def _insert(db: Connection, terms: Terms, lifetime_ms: int, **columns: object) -> None:
    """Store an invitation, and delete those that have expired."""
    db.execute(delete(invitations).where(invitations.c.expires_at < utc_now()))
    expires_at = utc_now() + timedelta(milliseconds=lifetime_ms)
    db.execute(insert(invitations).values(expires_at=expires_at, **columns, **vars(terms)))


def _find(db: Connection, *conditions: ColumnElement[bool]) -> list[Invitation]:
    """Return the invitations that meet the conditions, the last to expire first."""
    query = _INVITATIONS.where(*conditions).order_by(invitations.c.expires_at.desc())
    rows = db.execute(query).all()
    others: defaultdict[str, list[Row[*tuple[Any, ...]]]] = defaultdict(list)
    if ids := [row.id for row in rows if terms_of(row).is_correspondence]:
        named = select(*invitees.c["invitation_id", "accepted"], accounts.c.name).join(accounts)
        named = named.where(invitees.c.invitation_id.in_(ids), invitees.c.place > 0)
        for other in db.execute(named.order_by(invitees.c.place)):
            others[other.invitation_id].append(other)
    return [
        Invitation(
            **vars(terms_of(row)),
            id=row.id,
            host=row.name,
            expires_at=row.expires_at,
            match=row.match,
            listed=row.listed,
            challenged=[each.name for each in others[row.id] if row.is_challenge],
            accepted=[each.name for each in others[row.id] if each.accepted],
        )
        for row in rows
    ]
