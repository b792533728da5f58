"""Rock-paper-scissors: two seats throw at once, for a fixed number of rounds.

`game` implements the contract, and `state` holds the rules. This package imports no other game.
"""

from duelhall_games.rock_paper_scissors.game import RockPaperScissors
from duelhall_games.rock_paper_scissors.position import View

__all__ = ["RockPaperScissors", "View"]
