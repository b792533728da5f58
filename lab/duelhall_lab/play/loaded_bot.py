"""Loads a bot into this process, apart from any other bot that is loaded there."""

import contextlib
import copy
from collections.abc import Callable
from functools import partial
from typing import TypeAlias, TypeVar

from duelhall import Bot, BotError, jobs, local_bots
from duelhall.faults import Fault
from duelhall.loader import BotFile, load_bot
from duelhall.positions import Position
from duelhall.tracebacks import where_raised
from duelhall_games import Deck
from duelhall_lab.play.bot_scope import BotScope
from duelhall_lab.play.remote_files import RemoteBotFile, with_original_paths

T = TypeVar("T")

Loadable: TypeAlias = str | Bot | Callable[[], Bot] | BotFile
"""Any bot but a program."""


class LoadedBot:
    """A bot with its own imports and working directory. Outside a move, it raises `BotError`."""

    def __init__(self, name: str, source: Loadable) -> None:
        self._name = name
        self._with_original_paths = partial(with_original_paths, source)
        self._package = local_bots.package_of(source)
        self._scope: contextlib.AbstractContextManager[None] = contextlib.nullcontext()
        if isinstance(source, BotFile):
            more_folders = source.import_folders if isinstance(source, RemoteBotFile) else []
            source, folder = local_bots.locate(source)
            self._scope = BotScope([source.path.resolve().parent, *more_folders], folder)
        self._factory = self._call_author_code(partial(_factory_for, source))
        self.reset()

    def reset(self) -> None:
        """Make a new `instance`, so that it cannot remember a deal from an earlier game."""
        self.instance = self._call_author_code(self._factory)

    def read_profile(self) -> jobs.Profile:
        own = self._call_author_code(lambda: jobs.read_profile(self.instance))
        return own.overridden_by(self._package)

    def choose_deck(self, game: str) -> str | Deck | None:
        if self._package and self._package.manifest.deck is not None:
            return self._package.manifest.deck
        return self._call_author_code(lambda: jobs.choose_deck(game, self.instance))

    def answer(self, position: Position, on_fault: Callable[[Fault], object]) -> jobs.Answer:
        """Return the bot's answer. After an exception or an illegal move, that is to resign."""

        def report(fault: Fault) -> None:
            on_fault(fault.rewritten(self._with_original_paths))

        with self._scope:
            return jobs.answer_move(self.instance, position, report, timed=position.nodes is None)

    def _call_author_code(self, function: Callable[[], T]) -> T:
        """Run the bot's code outside a move, where any failure is raised as a `BotError`."""
        try:
            with self._scope:
                return function()
        except BotError as error:
            error.args = (self._with_original_paths(str(error)),)
            raise
        except (Exception, SystemExit) as error:
            message = f"{where_raised(error) or self._name}: {jobs.describe_error(error)}"
            raise BotError(self._with_original_paths(message)) from error


def _factory_for(source: Loadable) -> Callable[[], Bot]:
    if isinstance(source, Bot):
        return partial(copy.deepcopy, source)
    if callable(source):
        return source
    bot = load_bot(source)
    is_class = isinstance(source, str) or source.path.suffix.lower() in ("", ".py")
    return type(bot) if is_class else partial(copy.deepcopy, bot)
