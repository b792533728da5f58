"""Checks the terms on which a match is offered, and who may play it for rating."""

from base64 import b32encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

from duelhall_games import Deck, Game
from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import Series
from duelhall_server.core.account import Account
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.lobby.invitation_store import Terms
from duelhall_server.matches.log import Start
from duelhall_server.rules.catalog import RulesCatalog, checked_options, checked_seats


@dataclass(frozen=True)
class Arrangement:
    """What an earlier match fixes about a new one, which is its rematch or plays on from it."""

    seating: tuple[int, ...]
    """The accounts by seat."""

    decks: Mapping[int, Deck | None]
    """The deck that each account brings unless it names one. With `start` it cannot."""

    game: Game | None = None
    """The rules to play by, in place of the pool's."""

    start: Start | None = None
    rematch: str | None = None
    series: Series | None = None

    @property
    def earlier_match(self) -> str | None:
        return self.start.match if self.start else self.rematch

    def deck_for(self, account: Account, choice: str | Deck | None) -> str | Deck | None:
        return self.decks.get(account.id) if choice is None else choice


def rematch_id(match_id: str) -> str:
    """Return the id of the challenge to a match's rematch.

    It is the same whoever asks, and an id can start only one match, so a match has one rematch.
    """
    return b32encode(sha256(match_id.encode()).digest()[:10]).decode()


def checked_terms(
    catalog: RulesCatalog, ladders: LadderRegistry, offer: requests.Offer, seats: int | None
) -> tuple[Game, Terms]:
    """Return the game and the terms that an offer stands for, or refuse it."""
    pool = catalog.pool(offer.game, offer.pool)
    options = checked_options(pool.game, offer.options)
    seats = checked_seats(pool.game, options, seats)
    other_pool = None if pool is catalog.pool(offer.game) else pool.name
    if offer.rated and offer.clock is None:
        raise Refusal(Code.BAD_MESSAGE, "an untimed match cannot be rated; give a clock")
    if offer.rated and other_pool:
        raise Refusal(Code.FORBIDDEN, "only a match with the default pool can be rated")
    if offer.rated and not ladders.open_ladder(offer.game, seats):
        message = f"no ladder rates {offer.game} for {seats} players, so it can only be unrated"
        raise Refusal(Code.FORBIDDEN, message)
    clock = offer.clock.to_message() if offer.clock else None
    return pool.game, Terms(offer.game, seats, options, clock, offer.rated, other_pool)


def can_be_rated(players: Iterable[Account]) -> bool:
    """Return False if a guest plays, as anyone can make any number of guests."""
    return not any(player.guest for player in players)


def check_opponents(account: Account, opponents: Sequence[Account], *, rated: bool) -> None:
    """Refuse a challenge to oneself, to anyone twice, or for rating to an account of one's own."""
    for place, opponent in enumerate(opponents):
        if opponent.id == account.id:
            raise Refusal(Code.FORBIDDEN, "you cannot challenge yourself")
        if any(other.id == opponent.id for other in opponents[:place]):
            raise Refusal(Code.BAD_MESSAGE, f"opponents names {opponent.name} twice")
    if rated:
        check_owners_differ([account, *opponents])


def check_owners_differ(players: Iterable[Account]) -> None:
    """Refuse a rated match to two accounts of one owner. An account may be given twice."""
    by_owner: dict[int, Account] = {}
    for player in players:
        if (other := by_owner.setdefault(player.owner_key, player)).id != player.id:
            pair = f"{other.name} and {player.name}"
            raise Refusal(Code.FORBIDDEN, f"accounts of one owner can only play unrated: {pair}")
