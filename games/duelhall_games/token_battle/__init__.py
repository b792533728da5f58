"""Token Battle: place tokens on a 6 x 6 board and out-earn the other players.

`game` implements the contract, `state`, `board` and `card` hold the rules of play, and `decks`
holds those of deck building. This package imports no other game.
"""

from duelhall_games.token_battle.game import TokenBattle
from duelhall_games.token_battle.position import View

__all__ = ["TokenBattle", "View"]
