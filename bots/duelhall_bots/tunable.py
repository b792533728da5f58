"""The base class of bots with named parameters, and their loading from parameter files."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Self

from duelhall import Bot, BotError
from duelhall.loader import load_bot
from duelhall_bots.parameter_files import ParameterFile
from duelhall_games import Game, GameError, Parameter, load_game
from duelhall_games.parameters import resolve_parameters


class Tunable(Bot):
    """A bot whose play is controlled by named parameters."""

    parameters: Mapping[str, float] = MappingProxyType({})
    """The parameters that `tune` has set. The others have their defaults."""

    @abstractmethod
    def declared(self, game: Game) -> Mapping[str, Parameter]:
        """Return the parameters that this bot has for a game, with their defaults."""

    def tune(self, game: Game, parameters: Mapping[str, object]) -> Self:
        """Set some parameters, restrict the bot to `game`, and return the bot.

        Raises `BadParameters`, or `GameError` if the bot does not play that game.
        """
        if self.games is not None and game.id not in self.games:
            raise GameError(f"this bot does not play {game.id}")
        checked = resolve_parameters(self.declared(game), parameters)
        self.parameters = {**self.parameters, **{name: checked[name] for name in parameters}}
        vars(self)["games"] = (game.id,)
        return self


def load_tunable(name: str) -> Tunable:
    """Return the built-in bot with this name. Raises `BotError` unless it has parameters."""
    # Never a file, so that a parameter file from anyone runs no code.
    bot = load_bot(name) if name.replace("-", "_").isidentifier() else None
    if not isinstance(bot, Tunable):
        raise BotError(f"{name[:40]!r} is not a built-in bot with parameters, such as minimax")
    return bot


def bot_from_file(path: Path, content: bytes) -> Bot:
    """Return the bot that a parameter file describes. Raises `BotError`."""
    file = ParameterFile.read(content, str(path))
    try:
        return load_tunable(file.bot).tune(load_game(file.game), file.parameters)
    except (BotError, GameError) as problem:
        raise BotError(f"{path}: {problem}") from None
