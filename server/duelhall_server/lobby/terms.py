"""The terms on which a player offers a match."""

from duelhall_games import BadOptions, Game
from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import Options
from duelhall_server.accounts.account import Account
from duelhall_server.lobby.entrant import as_clock
from duelhall_server.storage.invitations import Terms


def checked_options(game: Game, given: Options | None) -> Options:
    try:
        return dict(game.options(given))
    except BadOptions as bad:
        raise Refusal(Code.BAD_MESSAGE, str(bad)) from None


def checked_terms(game: Game, offer: requests.Offer) -> Terms:
    options = checked_options(game, offer.options)
    if offer.rated and offer.clock is None:
        raise Refusal(Code.BAD_MESSAGE, "an untimed match cannot be rated; give a clock")
    return Terms(game.id, options, as_clock(offer.clock) if offer.clock else None, offer.rated)


def check_opponents(one: Account, other: Account, *, rated: bool) -> None:
    if one.id == other.id:
        raise Refusal(Code.FORBIDDEN, "you cannot challenge yourself")
    if rated and one.family == other.family:
        raise Refusal(Code.FORBIDDEN, "accounts of one owner can only play unrated")
