"""Stored rules whose engine is not the installed one, so that nothing can be played under them."""

from contextlib import suppress
from typing import NamedTuple

from duelhall_games.contract import Game
from duelhall_games.errors import GameError
from duelhall_games.registry import game_class
from duelhall_games.values import Json


class RetiredRules(NamedTuple):
    rules: Json
    successor: Game | None
    """The same cards under the installed engine, if there is one and it takes them.

    It may play a stored match differently, so check before showing a board of its making.
    """

    @property
    def name(self) -> str:
        return f"engine {self.rules.get('engine')} of {self.rules.get('game')}"


def rules_for_reading(rules: Json) -> Game | RetiredRules:
    """Like `game_from_rules`, but it also takes the rules of another engine or a removed game."""
    try:
        kind = game_class(str(rules.get("game")))
    except GameError:
        return RetiredRules(rules, None)
    if rules.get("engine") == kind.engine:
        return kind(rules)
    # An engine is written for its own documents, and may fail on another's in any way.
    with suppress(Exception):
        return RetiredRules(rules, kind({**kind.default_rules(), **rules, "engine": kind.engine}))
    return RetiredRules(rules, None)
