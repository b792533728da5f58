"""Tic-tac-toe: three in a line. It is small enough to check a bot against every line of play.

`game` implements the contract, and `state` holds the rules. This package imports no other game.
"""

from duelhall_games.tic_tac_toe.game import TicTacToe
from duelhall_games.tic_tac_toe.position import View

__all__ = ["TicTacToe", "View"]
