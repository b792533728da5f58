"""Verifies a replay by playing it again, even if another engine of its game recorded it."""

from contextlib import suppress
from typing import NamedTuple

from duelhall_games import Game, Replay
from duelhall_games.registry import rules_for_reading
from duelhall_games.replay import Step
from duelhall_protocol import DuelhallError


class VerifiedGame(NamedTuple):
    """A saved game whose moves have been shown to lead to its recorded end."""

    name: str
    """The game's file, and its number there if the file has several."""

    game: Game
    replay: Replay
    steps: list[Step]
    numbering: str | None = None
    """How the squares were numbered, if the game came from a PDN file."""


class NoBoardError(DuelhallError):
    """No installed engine plays this game as it was played. Its moves can still be listed."""

    def __init__(self, name: str, replay: Replay, engine: str) -> None:
        super().__init__(f"{name}: not verified, and without boards: it needs {engine}")
        self.name, self.replay = name, replay


def verify(name: str, replay: Replay) -> VerifiedGame:
    """Play a replay again. A newer engine will do if it reaches the recorded end.

    Raises `GameError` if the replay is wrong, and `NoBoardError` if no engine can tell.
    """
    rules = rules_for_reading(replay.rules)
    if isinstance(rules, Game):
        return VerifiedGame(name, rules, replay, replay.verified(rules))
    if rules.successor:
        with suppress(Exception):  # It may fail in any way on a game that it was not written for.
            return VerifiedGame(name, rules.successor, replay, replay.verified(rules.successor))
    raise NoBoardError(name, replay, rules.name)
