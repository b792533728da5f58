"""What a seat or a spectator is told of an OpenSpiel state."""

from duelhall_games.chance import Chance, FastChance
from duelhall_games.spiel.history import draw_fraction
from duelhall_games.spiel.library import NativeGame, NativeState, public_observer
from duelhall_games.spiel.table import Entry


def observation(entry: Entry, native: NativeState, seat: int) -> str:
    if entry.observes_by_information_state:
        return str(native.information_state_string(seat))
    return str(native.observation_string(seat))


def public_observation(entry: Entry, game: NativeGame, native: NativeState) -> str:
    """Return what every seat knows in a game with secrets, which is empty if it cannot say."""
    return str(public_observer(game).string_from(native, 0)) if entry.has_public_observation else ""


def resampled(native: NativeState, seat: int, chance: Chance) -> list[int]:
    """Return the actions of a game that looks the same to the mover, with its secrets redrawn."""
    return list(native.resample_from_infostate(seat, lambda: draw_fraction(chance)).history())


def example_actions(native: NativeState, seat: int) -> list[int]:
    """Return one fixed choice among the results of `resampled`.

    OpenSpiel resamples only from a whole state, which a bot never has, so the mover's view holds
    this made-up one. The survey checks that it does not depend on the real secrets.
    """
    return resampled(native, seat, FastChance(0))
