"""Lets the owner of a private server fix what chance would decide, to repeat a tournament."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from duelhall_games import FastChance, Game
from duelhall_server.matches.log import Player


@dataclass(frozen=True)
class Preset:
    """The values that are otherwise drawn at random for one game of a tournament."""

    match_id: str
    seed: str = field(repr=False)
    """The seed of the deal, as 64 hex digits."""

    deck_seeds: Sequence[int] = field(repr=False)
    """By seat, for the players who asked for a random deck."""

    def with_random_deck(self, game: Game, player: Player, seat: int) -> Player:
        """Return the player with the random deck that this preset gives to their seat."""
        if game.decks is None:
            return player
        return replace(player, deck=game.decks.random(FastChance(self.deck_seeds[seat])))


PresetSource: TypeAlias = Callable[[Sequence[str], int], Preset]
"""Is given the players' names by seat, and how many games they have had at this table."""
