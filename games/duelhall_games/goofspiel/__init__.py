"""Goofspiel: two to four seats bid at once for thirteen prizes, and can use each bid once.

`game` implements the contract, and `state` holds the rules. This package imports no other game.
"""

from duelhall_games.goofspiel.game import Goofspiel
from duelhall_games.goofspiel.position import View

__all__ = ["Goofspiel", "View"]
