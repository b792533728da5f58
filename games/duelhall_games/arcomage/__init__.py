"""Arcomage: raise your tower, fell theirs or hoard resources, from one shared deck.

`game` implements the contract, and `state`, `castles` and `card` hold the rules. This package
imports no other game.
"""

from duelhall_games.arcomage.game import Arcomage
from duelhall_games.arcomage.position import View

__all__ = ["Arcomage", "View"]
