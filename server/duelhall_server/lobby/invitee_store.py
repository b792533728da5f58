"""Queries on the players of correspondence challenges and invitations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from duelhall_games import Deck
from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.account_store import as_account
from duelhall_server.core.account import Account
from duelhall_server.db.schema import accounts, invitations, invitees
from duelhall_server.lobby.invitation_store import Terms, is_open, terms_of


@dataclass(frozen=True)
class Invitee:
    account: Account
    accepted: bool
    deck: Deck | None = None


@dataclass(frozen=True)
class StoredOffer:
    """An open challenge or invitation to a correspondence match."""

    id: str
    terms: Terms
    players: list[Invitee]
    """The host, and then those who are challenged or have taken a seat."""

    is_challenge: bool
    rematch: str | None

    @property
    def host(self) -> Account:
        return self.players[0].account

    @property
    def accepted_names(self) -> list[str]:
        return [each.account.name for each in self.players if each.accepted]

    def seat_of(self, account: Account) -> Invitee | None:
        return next((each for each in self.players if each.account.id == account.id), None)


def add(db: Connection, offer_id: str, players: Sequence[Invitee], first_place: int = 0) -> None:
    for place, each in enumerate(players, first_place):
        own = {"account_id": each.account.id, "accepted": each.accepted, "deck": each.deck}
        db.execute(insert(invitees).values(invitation_id=offer_id, place=place, **own))


def accept(db: Connection, offer_id: str, player: Invitee) -> StoredOffer:
    """Store that a player has accepted, and return the offer as it is then."""
    _get(db, offer_id)
    own = update(invitees).filter_by(invitation_id=offer_id, account_id=player.account.id)
    if not db.execute(own.values(accepted=True, deck=player.deck)).rowcount:
        last = select(func.max(invitees.c.place)).filter_by(invitation_id=offer_id)
        add(db, offer_id, [player], db.execute(last).scalar_one() + 1)
    return _get(db, offer_id)


def remove(db: Connection, offer_id: str, account: Account) -> StoredOffer:
    """Free an account's seat, and return the offer as it is then."""
    db.execute(delete(invitees).filter_by(invitation_id=offer_id, account_id=account.id))
    return _get(db, offer_id)


def find(db: Connection, offer_id: str) -> StoredOffer | None:
    return next(iter(_open_offers(db, invitations.c.id == offer_id)), None)


def offers_of(db: Connection, account_id: int) -> list[StoredOffer]:
    """Return the open offers in which an account is a player, oldest first."""
    own = select(invitees.c.invitation_id).filter_by(account_id=account_id).correlate(None)
    return _open_offers(db, invitations.c.id.in_(own))


def listed(db: Connection, limit: int, per_host: int, *, with_guests: bool) -> list[StoredOffer]:
    """Return the open invitations that the lobby is to show.

    Each host's newest comes before anyone's second, and a member's before a guest's, so that a few
    accounts cannot push out the rest.
    """
    has_players = invitations.c.id.in_(select(invitees.c.invitation_id).correlate(None))
    newest_first = invitations.c.expires_at.desc()
    nth = func.row_number().over(partition_by=invitations.c.host_id, order_by=newest_first)
    query = select(*invitations.c["id", "expires_at"], accounts.c.guest, nth.label("nth"))
    query = query.join(accounts).where(invitations.c.listed, has_players, is_open())
    numbered = (query if with_guests else query.where(~accounts.c.guest)).subquery()
    shown = select(numbered.c.id).where(numbered.c.nth <= per_host)
    shown = shown.order_by(numbered.c.nth, numbered.c.guest, numbered.c.expires_at.desc())
    if not (ids := db.scalars(shown.limit(limit)).all()):
        return []
    return sorted(_open_offers(db, invitations.c.id.in_(ids)), key=lambda each: ids.index(each.id))


def waiting_challengers(db: Connection, account_id: int) -> list[Account]:
    """Return the host of each challenge that awaits an account's answer, apart from rematches."""
    hosts = invitees.join(invitations).join(accounts, accounts.c.id == invitations.c.host_id)
    query = select(*accounts.c["id", "name", "kind", "owner_id", "guest", "role"])
    query = query.select_from(hosts).where(invitations.c.rematch.is_(None), is_open())
    rows = db.execute(query.where(invitees.c.account_id == account_id, ~invitees.c.accepted))
    return [as_account(row) for row in rows]


def accounts_in_challenges(db: Connection) -> set[int]:
    query = select(invitees.c.account_id).join(invitations)
    return set(db.scalars(query.where(invitations.c.is_challenge, is_open())))


def _get(db: Connection, offer_id: str) -> StoredOffer:
    if offer := find(db, offer_id):
        return offer
    raise Refusal(Code.NOT_FOUND, "this invitation has expired or been withdrawn")


def _open_offers(db: Connection, which: ColumnElement[bool]) -> list[StoredOffer]:
    query = select(
        *accounts.c["id", "name", "kind", "owner_id", "guest", "role"],
        *invitees.c["invitation_id", "accepted", "deck"],
        *invitations.c["game", "seats", "options", "clock", "rated", "pool"],
        *invitations.c["is_challenge", "rematch"],
    ).select_from(invitations.join(invitees).join(accounts, accounts.c.id == invitees.c.account_id))
    in_order = query.order_by(invitations.c.expires_at, invitations.c.id, invitees.c.place)
    rows = db.execute(in_order.where(which, is_open()))
    offers = []
    for offer_id, (first, *others) in groupby(rows, lambda row: row.invitation_id):
        players = [Invitee(as_account(row), row.accepted, row.deck) for row in (first, *others)]
        terms = terms_of(first)
        offers.append(StoredOffer(offer_id, terms, players, first.is_challenge, first.rematch))
    return offers
