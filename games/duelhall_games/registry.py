"""Finds the installed games, and builds a game from a stored rules document.

Games register under the `duelhall.games` entry point, so another package can add one. OpenSpiel's
games are too many to list everywhere, so `game_ids` leaves them out, but they load like any other.
"""

import reprlib
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from duelhall_games import spiel
from duelhall_games.contract import Game
from duelhall_games.errors import GameError, UnknownGame
from duelhall_games.values import Json
from duelhall_protocol.plugins import GAMES, plugins


def game_ids() -> list[str]:
    """Return the ids of the installed games, sorted, without OpenSpiel's."""
    return sorted(plugins(GAMES).names)


def all_game_ids() -> list[str]:
    """Return every id that `load_game` accepts: `game_ids`, and then OpenSpiel's if installed."""
    return game_ids() + spiel.spiel_ids()


def installed_games() -> list[Game]:
    """Return a new instance of each game in `game_ids`, leaving out any that fails to load."""
    games = []
    for entry in sorted(plugins(GAMES), key=lambda entry: entry.name):
        # Another package's game may fail in any way, and `load_game` tells whoever asks for it.
        with suppress(Exception):
            kind = entry.load()
            games.append(kind(kind.default_rules()))
    return games


@cache
def load_game(game_id: str) -> Game:
    """Return the game with this id, under the rules that its package ships.

    The instance is cached. Raises `UnknownGame`.
    """
    kind = game_class(game_id)
    return kind(kind.default_rules())


def game_from_rules(rules: Json) -> Game:
    """Return the game under a rules document, such as that of a stored match.

    Raises `UnknownGame` or `BadRules`.
    """
    return game_class(str(rules.get("game")))(rules)


def game_class(game_id: str) -> type[Game]:
    if game_id.startswith(spiel.PREFIX):
        return spiel.spiel_class(game_id)
    for entry in plugins(GAMES).select(name=game_id):
        kind: type[Game] = entry.load()
        return kind
    raise UnknownGame(
        f"there is no game {reprlib.repr(game_id)}; choose from: {', '.join(game_ids())}"
    )


class RetiredRules(NamedTuple):
    """Stored rules whose engine is not installed, so that nothing can be played under them."""

    rules: Json
    successor: Game | None
    """The same cards under the installed engine, if there is one and it accepts them.

    It may play a stored match differently, so verify a match before showing its boards.
    """

    @property
    def name(self) -> str:
        name = f"engine {self.rules.get('engine')} of {self.rules.get('game')}"
        version = self.rules.get(spiel.VERSION_KEY)
        return f"{name} on OpenSpiel {version}" if version else name


def rules_for_reading(rules: Json) -> Game | RetiredRules:
    """Like `game_from_rules`, but return `RetiredRules` for another engine or a removed game."""
    try:
        kind = game_class(str(rules.get("game")))
    except GameError:
        return RetiredRules(rules, None)
    if kind.id.startswith(spiel.PREFIX) and not spiel.can_replay(rules):
        return RetiredRules(rules, None)
    if rules.get("engine") == kind.engine:
        return kind(rules)
    # An engine is written for its own documents, and may fail on another's in any way.
    with suppress(Exception):
        return RetiredRules(rules, kind({**kind.default_rules(), **rules, "engine": kind.engine}))
    return RetiredRules(rules, None)
