"""The card pools that come with a game, by name."""

import reprlib
from functools import cache
from typing import NamedTuple

from duelhall_games.cards.pool_files import read_pool
from duelhall_games.cards.ratios import Ratios
from duelhall_games.contract import Game
from duelhall_games.errors import BadRules

SHIPPED = "shipped"
"""The name of a game's default pool."""


class NamedPool(NamedTuple):
    """A named set of cards, as a game that is played with them."""

    name: str
    game: Game
    ratios: Ratios | None


def pool_names(game: Game) -> list[str]:
    return [SHIPPED, *game.extra_pools]


def named_pool(game: Game, name: str) -> NamedPool:
    """Return one of the pools that come with `game`, which has its default rules.

    Raises `BadRules` for an unknown name.
    """
    if name == SHIPPED:
        return NamedPool(name, game, game.ratios())
    if name not in game.extra_pools:
        known = ", ".join(pool_names(game))
        raise BadRules(f"{game.id} has no pool {reprlib.repr(name)}; choose from: {known}")
    return _extra_pool(type(game), name)


@cache
def _extra_pool(kind: type[Game], name: str) -> NamedPool:
    folder = kind.extra_pools[name]
    game = read_pool(kind(kind.default_rules()), folder.joinpath("pool.csv").read_bytes())
    file = folder.joinpath("ratios.json")
    ratios = Ratios.read(file.read_bytes()) if file.is_file() else None
    return NamedPool(name, game, ratios if ratios and ratios.rules == game.rules_hash else None)
