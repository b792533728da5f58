"""Checks the terms on which one player offers a match to another."""

from duelhall_games import Game
from duelhall_protocol import Code, Refusal, requests
from duelhall_server.core.account import Account
from duelhall_server.lobby.invitation_store import Terms
from duelhall_server.matches.entrant import as_clock
from duelhall_server.rules.catalog import RulesCatalog, checked_options


def checked_terms(catalog: RulesCatalog, offer: requests.Offer) -> tuple[Game, Terms]:
    """Return the game and the terms that an offer stands for, or refuse it."""
    pool = catalog.pool(offer.game, offer.pool)
    options, is_other_pool = (
        checked_options(pool.game, offer.options),
        pool is not catalog.pool(offer.game),
    )
    if offer.rated and offer.clock is None:
        raise Refusal(Code.BAD_MESSAGE, "an untimed match cannot be rated; give a clock")
    if offer.rated and is_other_pool:
        raise Refusal(Code.FORBIDDEN, "only a match with the default pool can be rated")
    clock = as_clock(offer.clock) if offer.clock else None
    return pool.game, Terms(
        offer.game, options, clock, offer.rated, pool.name if is_other_pool else None
    )


def can_be_rated(*players: Account) -> bool:
    """Return False if a guest plays, as anyone can make any number of guests."""
    return not any(player.guest for player in players)


def check_opponents(one: Account, other: Account, *, rated: bool) -> None:
    if one.id == other.id:
        raise Refusal(Code.FORBIDDEN, "you cannot challenge yourself")
    if rated and one.owner_key == other.owner_key:
        raise Refusal(Code.FORBIDDEN, "accounts of one owner can only play unrated")
