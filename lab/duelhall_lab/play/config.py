"""The game, options and search budget that all games of a run share."""

import json
from functools import lru_cache
from importlib.metadata import version
from typing import NamedTuple

from duelhall_games import Game, Json, Options, game_from_rules


class GameConfig(NamedTuple):
    """A game with its options and the bots' budget, hashable and cheap to send to a worker."""

    rules_json: str
    option_items: tuple[tuple[str, str | bool | int], ...]
    nodes: int

    @classmethod
    def of(cls, game: Game, options: Options | None = None, nodes: int = 1) -> "GameConfig":
        return cls(json.dumps(game.rules), tuple(game.options(options).items()), nodes)

    @property
    def game(self) -> Game:
        return _game_from_json(self.rules_json)

    @property
    def options(self) -> Options:
        return dict(self.option_items)

    def describe(self) -> Json:
        """Return what a saved run records of this, to tell whether it can be resumed."""
        return {
            "duelhall": version("duelhall"),
            "game": self.game.id,
            "rules": self.game.rules_hash,
            "options": self.options,
            "nodes": self.nodes,
        }


@lru_cache(maxsize=8)
def _game_from_json(rules_json: str) -> Game:
    return game_from_rules(json.loads(rules_json))
