"""Tells which games suit a tool that is made for two seats that move in turn."""

from duelhall_games.chance import FastChance
from duelhall_games.contract import Game
from duelhall_games.simultaneous import SimultaneousState


def why_not_two_in_turn(game: Game) -> str | None:
    """Return the words, to follow a game's name, which say why it does not suit, or else None."""
    if 2 not in game.seat_counts():
        return f"takes {game.seats} players"
    state = game.new_state(game.options(), [None, None], FastChance(0))
    return "has moves at once" if isinstance(state, SimultaneousState) else None
