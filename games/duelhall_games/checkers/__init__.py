"""Checkers by the English rules: 8 x 8, men capture forwards only, and kings do not fly.

`game` implements the contract, `state` and `board` hold the rules, and `fen` and `pdn` are the
usual notations. This package imports no other game.
"""

from duelhall_games.checkers.game import Checkers
from duelhall_games.checkers.position import View

__all__ = ["Checkers", "View"]
