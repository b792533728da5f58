"""Finds games by the `duelhall.games` entry point, so that another package can add one."""

import reprlib
from functools import cache
from importlib.metadata import entry_points

from duelhall_games.contract import Game
from duelhall_games.errors import UnknownGame
from duelhall_games.values import Json

_GROUP = "duelhall.games"


def game_ids() -> list[str]:
    return sorted(entry_points(group=_GROUP).names)


@cache
def load_game(game_id: str) -> Game:
    """The game under the rules that its package ships."""
    kind = game_class(game_id)
    return kind(kind.default_rules())


def game_from_rules(rules: Json) -> Game:
    """The game under a rules document, such as a stored match's."""
    return game_class(str(rules.get("game")))(rules)


def game_class(game_id: str) -> type[Game]:
    for entry in entry_points(group=_GROUP, name=game_id):
        kind: type[Game] = entry.load()
        return kind
    raise UnknownGame(
        f"there is no game {reprlib.repr(game_id)}; choose from: {', '.join(game_ids())}"
    )
