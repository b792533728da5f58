"""Checks the terms on which a match is offered, and who may play it for rating."""

from collections.abc import Iterable

from duelhall_games import Game
from duelhall_protocol import Code, Refusal, requests
from duelhall_server.core.account import Account
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.lobby.invitation_store import Terms
from duelhall_server.matches.entrant import as_clock
from duelhall_server.rules.catalog import RulesCatalog, checked_options, checked_seats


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
    clock = as_clock(offer.clock) if offer.clock else None
    return pool.game, Terms(offer.game, seats, options, clock, offer.rated, other_pool)


def can_be_rated(players: Iterable[Account]) -> bool:
    """Return False if a guest plays, as anyone can make any number of guests."""
    return not any(player.guest for player in players)


def check_owners_differ(players: Iterable[Account]) -> None:
    """Refuse a rated match to two accounts of one owner. An account may be given twice."""
    by_owner: dict[int, Account] = {}
    for player in players:
        if (other := by_owner.setdefault(player.owner_key, player)).id != player.id:
            pair = f"{other.name} and {player.name}"
            raise Refusal(Code.FORBIDDEN, f"accounts of one owner can only play unrated: {pair}")
