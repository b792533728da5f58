"""OpenSpiel's games, each as the game `spiel-NAME`. They need the extra `openspiel`.

Importing this package does not import OpenSpiel.
"""

from duelhall_games.contract import Game
from duelhall_games.errors import UnknownGame

PREFIX = "spiel-"


def spiel_ids() -> list[str]:
    return []


def spiel_class(game_id: str) -> type[Game]:
    raise UnknownGame(f"there is no game {game_id!r}")
