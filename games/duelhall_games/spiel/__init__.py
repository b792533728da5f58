"""OpenSpiel's games, each as the game `spiel-NAME`. They need the extra `openspiel`.

`game` and `state` put any of them behind the contract. `table` reads games.json, which says which
games and parameters are safe to offer, and `survey` makes that file by playing them all. `library`
is the only module that imports OpenSpiel, and does so when a state is first made.
"""

import difflib
import reprlib
from functools import cache

from duelhall_games.errors import GameError, UnknownGame
from duelhall_games.spiel.game import PREFIX, VERSION_KEY, SpielGame, class_for
from duelhall_games.spiel.library import check_installed, pyspiel
from duelhall_games.spiel.table import read_table
from duelhall_games.values import Json

__all__ = [
    "PREFIX",
    "VERSION_KEY",
    "can_replay",
    "check_installed",
    "refusals",
    "sampled_ids",
    "spiel_class",
    "spiel_ids",
]


def spiel_ids() -> list[str]:
    """Return the ids of the playable games, sorted. There are none without OpenSpiel."""
    try:
        check_installed()
    except GameError:
        return []
    return [PREFIX + name for name in read_table().games]


def sampled_ids() -> list[str]:
    """Return those of `spiel_ids` whose games have `can_sample`, without building any."""
    games = read_table().games
    return [each for each in spiel_ids() if games[each.removeprefix(PREFIX)].can_sample]


def refusals() -> dict[str, str]:
    """Return why each of OpenSpiel's other games cannot be played, by id."""
    return {PREFIX + name: cause for name, cause in read_table().refused.items()}


def spiel_class(game_id: str) -> type[SpielGame]:
    """Return the class of a game whose id has the `PREFIX`. Raises `UnknownGame` with the cause."""
    table, name = read_table(), game_id.removeprefix(PREFIX)
    if name in table.refused:
        raise UnknownGame(f"{game_id} cannot be played: {table.refused[name]}")
    if name not in table.games:
        nearest = ", ".join(PREFIX + n for n in difflib.get_close_matches(name[:64], table.games))
        hint = f"did you mean {nearest}?" if nearest else "`duelhall games --all` lists them"
        raise UnknownGame(f"there is no game {reprlib.repr(game_id)}; {hint}")
    try:
        check_installed()
    except GameError as missing:
        raise UnknownGame(f"{game_id}: {missing}") from None
    return _class_named(name)


def can_replay(rules: Json) -> bool:
    """Return whether the version of OpenSpiel that a rules document names is here, and loads."""
    try:
        return bool(rules.get(VERSION_KEY) == pyspiel().__version__)
    except GameError:
        return False


@cache
def _class_named(name: str) -> type[SpielGame]:
    return class_for(read_table().games[name])
