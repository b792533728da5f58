"""Lists who is waiting for a match that anyone may join, with their ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection as Db

from duelhall_protocol.messages import SeatRating
from duelhall_server.db.database import Database
from duelhall_server.db.errors import UnavailableError
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.lobby import invitee_store
from duelhall_server.lobby.invitation_store import Terms
from duelhall_server.lobby.open_seats import OpenSeats
from duelhall_server.lobby.terms import can_be_rated
from duelhall_server.matches.starter import seat_rating
from duelhall_server.ratings import rating_store
from duelhall_server.ratings.glicko import Rating

_MAX_LISTED = 30
_MAX_PER_HOST = 3


@dataclass(frozen=True)
class WaitingPlayer:
    name: str
    kind: str
    rating: SeatRating | None


@dataclass(frozen=True)
class Waiting(Terms):
    """Players who wait for others, and their terms."""

    invitation: str | None
    """The invitation to `attend`, or null to join by `queue`."""

    players: list[WaitingPlayer]


async def read_waiting_list(
    database: Database, ladders: LadderRegistry, live: Sequence[OpenSeats], is_private: bool
) -> list[Waiting]:
    """Return `live`, and then the listed invitations to correspondence matches."""
    try:
        return await database.read(_read, ladders, live, is_private)
    except UnavailableError:  # The lobby is still worth showing.
        return [_describe(each, {}) for each in _shown(live)]


def _read(
    db: Db, ladders: LadderRegistry, live: Sequence[OpenSeats], is_private: bool
) -> list[Waiting]:
    stored = [
        OpenSeats.at_invitation(
            offer.id,
            offer.terms,
            [each.account for each in offer.players if not (is_private and each.account.guest)],
        )
        for offer in invitee_store.listed(
            db, _MAX_LISTED, _MAX_PER_HOST, with_guests=not is_private
        )
    ]
    shown = [
        (each, ladders.open_ladder(each.terms.game, each.terms.seats))
        for each in _shown([*live, *stored])
    ]
    wanted: defaultdict[str | None, set[int]] = defaultdict(set)
    for each, ladder in shown:
        wanted[ladder].update(account.id for account in each.accounts)
    ratings = {
        ladder: rating_store.current_ratings(db, ladder, ids) if ladder else {}
        for ladder, ids in wanted.items()
    }
    return [_describe(each, ratings[ladder]) for each, ladder in shown]


def _shown(candidates: Sequence[OpenSeats]) -> Iterator[OpenSeats]:
    """Yield every queue, and so few invitations of each host that none can fill the list."""
    by_host: Counter[int] = Counter()
    for each in candidates:
        host = each.accounts[0].owner_key
        if each.invitation is None:
            yield each
        elif by_host[host] < _MAX_PER_HOST and by_host.total() < _MAX_LISTED:
            by_host[host] += 1
            yield each


def _describe(seats: OpenSeats, ratings: dict[int, Rating]) -> Waiting:
    earned = {key: seat_rating(rating) for key, rating in ratings.items() if rating != Rating()}
    players = [WaitingPlayer(each.name, each.kind, earned.get(each.id)) for each in seats.accounts]
    terms = replace(seats.terms, rated=seats.terms.rated and can_be_rated(seats.accounts))
    return Waiting(**vars(terms), invitation=seats.invitation, players=players)
