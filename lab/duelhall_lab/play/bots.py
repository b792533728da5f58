"""Names a bot, and makes a `Player` of it in the process that plays."""

import hashlib
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from duelhall import Bot, local_bots
from duelhall.launcher import TrustedLauncher
from duelhall.loader import BotFile
from duelhall.packages import Build
from duelhall.packages.dependencies import imported_files
from duelhall.programs.allowance import default_timeout_s
from duelhall_games import Game
from duelhall_lab.play.loaded_bot import LoadedBot
from duelhall_lab.play.player import Player
from duelhall_lab.play.program_player import ProgramPlayer
from duelhall_lab.play.python_player import PythonPlayer
from duelhall_lab.play.remote_files import RemoteBotFile

Source: TypeAlias = str | Path | Bot | Callable[[], Bot] | BotFile | Build
"""A built-in's name, a path, a bot, or what makes one: a class, or a `partial` with parameters."""

PinnedBot: TypeAlias = str | BotFile | Build
"""A built-in bot's name, the contents of a bot's file, or a program that has been built."""


def pin_bot(name_or_path: str | Path) -> PinnedBot:
    """Read a bot at once, and build it if need be. Its author may then edit it during the run."""
    return local_bots.pin(str(name_or_path))


def bot_name(source: Source) -> str:
    if isinstance(source, RemoteBotFile):
        return source.name
    if isinstance(source, str | Path):
        return str(source)
    if isinstance(source, BotFile | Build):
        return local_bots.name_of(source)
    factory = getattr(source, "func", source)
    return getattr(factory, "__name__", type(factory).__name__)


def describe_bot(bot: PinnedBot) -> str:
    """Return a bot's name, and a hash that changes with its package, its file or its imports."""
    if isinstance(bot, str):
        return bot
    if isinstance(bot, BotFile) and not bot.build:
        imported = (file.read_bytes() for file in imported_files(bot.path, bot.code))
        return f"{bot.path.name} ({_short_hash(bot.code, *imported)})"
    package = local_bots.package_of(bot)
    assert package
    digest = package.digest[:8]
    # Training gives a package's bot other code.
    if isinstance(bot, BotFile) and bot.code != package.files.get(str(package.manifest.entry), b""):
        digest = _short_hash(package.digest.encode(), bot.code)
    return f"{Path(package.name).resolve().name} ({digest})"


def declared_games(bot: PinnedBot) -> list[str]:
    """Return the games that a bot names as its own. A bot that plays all games names none."""
    if isinstance(bot, Build):
        return list(bot.package.manifest.games or ())
    return LoadedBot(bot_name(bot), bot).read_profile().games or []


def load_player(
    source: Source, game: Game, nodes: int | None, timeout_s: float | None = None
) -> Player:
    """Load a bot. Raises `BotError` if that fails, or if the bot does not play the game.

    Under a budget of `nodes`, a program has `timeout_s` for a move, or else `default_timeout_s`.
    """
    if isinstance(source, str | Path):
        source = pin_bot(source)
    if not isinstance(source, Build):
        return PythonPlayer(bot_name(source), source, game)
    return ProgramPlayer(
        source,
        TrustedLauncher(),
        game,
        timed=nodes is None,
        timeout_s=None if nodes is None else timeout_s or default_timeout_s(nodes, 0),
        echo=local_bots.echo_to_terminal,
        keep_lines=True,
    )


def seed_global_rngs(seed: int) -> None:
    """Seed `random` and NumPy, for bots that use them in place of `turn.rng`."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


def _short_hash(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:8]
