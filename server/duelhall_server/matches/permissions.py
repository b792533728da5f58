"""Decides from a match's terms whether its players may agree a draw, abort it, or have hints."""

from msgspec import Struct

from duelhall_games import Game
from duelhall_games.play import Play
from duelhall_protocol.ladder_names import is_open_ladder
from duelhall_server.matches.boardless import BoardlessPlay
from duelhall_server.matches.log import Setup


class Permissions(Struct, frozen=True, gc=False):
    """What a match allows beyond moves and resignations. It is fixed when the match is dealt."""

    why_no_draw: str | None
    why_no_abort: str | None
    hint_seat: int | None

    @classmethod
    def of(cls, setup: Setup, first: Play | BoardlessPlay) -> "Permissions":
        """Return the permissions of a match. `first` is its game before any move."""
        if not isinstance(first, Play):
            why = "the rules of this match are no longer installed"
            return cls(why, why, None)
        seats = range(len(setup.players))
        hint_seat = next((s for s in seats if may_have_hints(setup, first.game, s)), None)
        return cls(_why_played_out(setup), _why_no_abort(setup, first), hint_seat)


def may_have_hints(setup: Setup, game: Game, seat: int) -> bool:
    """Return whether the seat is the only person's in a friendly, unrated match against bots."""
    people = [each for each, player in enumerate(setup.players) if not player.is_bot]
    is_friendly = not (setup.ladder or setup.tournament or setup.sandbox)
    return is_friendly and people == [seat] and game.can_sample


def limits_aborts(ladder: str | None, challenge: str | None) -> bool:
    """Return whether an abort counts against a daily limit, as it does in a rated challenge.

    A new challenge draws the seats again, so a player could otherwise choose a seat.
    """
    return bool(ladder and challenge)


def abort_limit_key(owner_key: int) -> str:
    """Return the key under which the limit counts the aborts of a person and their bots."""
    return f"account {owner_key}"


def _why_played_out(setup: Setup) -> str | None:
    """Return why the players cannot settle the match among themselves, if they cannot.

    In a tournament or on a bots' ladder, that would move other entrants' places and marks too.
    """
    if setup.sandbox:
        return "a sandbox has no opponent; resign to end it"
    if setup.tournament:
        return "a tournament's games are played out; play on or resign"
    if setup.ladder and not is_open_ladder(setup.ladder, setup.game, len(setup.players)):
        return "a ladder's games are played out; play on or resign"
    return None


def _why_no_abort(setup: Setup, first: Play) -> str | None:
    if why := _why_played_out(setup):
        return why
    if setup.ladder and not setup.challenge:
        return "a rated match from the queue cannot be aborted, or players could pick opponents"
    if _has_dealt_secrets(setup, first):
        return "this match began with a deal, so it cannot be aborted; offer a draw or resign"
    return None


def _has_dealt_secrets(setup: Setup, first: Play) -> bool:
    """Return whether a player could gain by aborting until the first position suits them."""
    if setup.start:
        return any(first.view(seat) != first.view(None) for seat in range(first.seat_count))
    return first.draws > 0 or first.game.decks is not None
