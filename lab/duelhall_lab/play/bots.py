"""Names a bot, and loads it into the process that plays it."""

import contextlib
import copy
import hashlib
import random
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

from duelhall import Bot, BotError, jobs
from duelhall.faults import Fault
from duelhall.loader import BotFile, load_bot, snapshot_source
from duelhall.positions import Position
from duelhall.tracebacks import where_raised
from duelhall_games import Deck, Game, Json
from duelhall_lab.play.dependencies import imported_files
from duelhall_lab.play.private_imports import PrivateImports
from duelhall_lab.play.remote_files import RemoteBotFile, with_original_paths

T = TypeVar("T")

Source: TypeAlias = str | Path | Bot | Callable[[], Bot] | BotFile
"""A built-in's name, a file, a bot, or what makes one: a class, or a `partial` with parameters."""

PinnedBot: TypeAlias = str | BotFile
"""A built-in bot's name, or the contents of a bot's file."""


def pin_bot(name_or_path: str | Path) -> PinnedBot:
    """Read a bot's file at once, so that its author may edit it during the run."""
    found = snapshot_source(str(name_or_path))
    return found if isinstance(found, BotFile) else str(name_or_path)


def bot_name(source: Source) -> str:
    if isinstance(source, RemoteBotFile):
        return source.name
    if isinstance(source, str | Path | BotFile):
        return str(source.path if isinstance(source, BotFile) else source)
    factory = getattr(source, "func", source)
    return getattr(factory, "__name__", type(factory).__name__)


def describe_bot(bot: PinnedBot) -> str:
    """Return a bot's name and, for a file, a hash that changes with it or with what it imports."""
    if isinstance(bot, str):
        return bot
    code = b"".join([bot.code, *(file.read_bytes() for file in imported_files(bot))])
    return f"{bot.path.name} ({hashlib.sha256(code).hexdigest()[:8]})"


def seed_global_rngs(seed: int) -> None:
    """Seed `random` and NumPy, for bots that use them in place of `turn.rng`."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


class LoadedBot:
    """A bot that is ready to play one kind of game, with its own imports and copy of the rules."""

    def __init__(self, source: Source, game: Game) -> None:
        self.name = bot_name(source)
        self._with_original_paths = partial(with_original_paths, source)
        self._game = game
        self._rules = copy.deepcopy(game.rules)
        self._imports = (
            PrivateImports(source.path.resolve().parent)
            if isinstance(source, BotFile)
            else contextlib.nullcontext()
        )
        self._factory = self._call_author_code(lambda: _factory_for(source))
        self.reset()
        if not self._call_author_code(lambda: jobs.read_profile(self._bot)).plays(game.id):
            raise BotError(f"{self.name} does not play {game.id}")

    def reset(self) -> None:
        """Make a new instance, so that it cannot remember a deal from an earlier game."""
        self._bot = self._call_author_code(self._factory)

    def choose_deck(self) -> str | Deck | None:
        return self._call_author_code(lambda: jobs.choose_deck(self._game.id, self._bot))

    def ask(self, position: Position, on_fault: Callable[[Fault], object]) -> jobs.Answer:
        """Return the bot's answer. After an exception or an illegal move, that is to resign."""

        def report(fault: Fault) -> None:
            line, cause = map(self._with_original_paths, (fault.line, fault.cause))
            on_fault(replace(fault, line=line, cause=cause))

        with self._imports:
            return jobs.answer_move(self._bot, position, report, timed=position.nodes is None)

    def rules_document(self) -> Json:
        """Return the bot's own copy of the rules, renewed if the bot has changed it."""
        if self._rules != self._game.rules:  # Comparing is far cheaper than copying.
            self._rules = copy.deepcopy(self._game.rules)
        return self._rules

    def _call_author_code(self, function: Callable[[], T]) -> T:
        """Run the bot's code outside a move, where any failure is raised as a `BotError`."""
        try:
            with self._imports:
                return function()
        except BotError as error:
            error.args = (self._with_original_paths(str(error)),)
            raise
        except (Exception, SystemExit) as error:
            message = f"{where_raised(error) or self.name}: {jobs.describe_error(error)}"
            raise BotError(self._with_original_paths(message)) from error


def _factory_for(source: Source) -> Callable[[], Bot]:
    if isinstance(source, Bot):
        return partial(copy.deepcopy, source)
    if callable(source):
        return source
    if isinstance(source, RemoteBotFile):
        sys.path += map(str, source.import_folders)
    bot = load_bot(source if isinstance(source, BotFile) else str(source))
    is_class = not isinstance(source, BotFile) or source.path.suffix.lower() == ".py"
    return type(bot) if is_class else partial(copy.deepcopy, bot)
