"""A bot in the process that plays it."""

import contextlib
import copy
import random
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

from duelhall import Bot, BotError, jobs
from duelhall.faults import Fault
from duelhall.loading import BotFile, load_bot, pinned
from duelhall.own_lines import where_raised
from duelhall.positions import Position
from duelhall_games import Deck, Game, Json
from duelhall_lab.duels.imports import PrivateImports
from duelhall_lab.work.copies import Copy, as_at_home

T = TypeVar("T")

Source: TypeAlias = str | Path | Bot | Callable[[], Bot] | BotFile
"""A built-in's name, a file, a bot, or what makes one: a class, or a `partial` with parameters."""


def pin(source: Source) -> Source:
    """Reads a file now, so that its author may edit it while the duel runs."""
    return pinned(str(source)) if isinstance(source, str | Path) else source


def name_of(source: Source) -> str:
    if isinstance(source, Copy):
        return source.name
    if isinstance(source, str | Path | BotFile):
        return str(source.path if isinstance(source, BotFile) else source)
    maker = getattr(source, "func", source)
    return getattr(maker, "__name__", type(maker).__name__)


def seed_globals(seed: int) -> None:
    """For bots that roll `random`'s or NumPy's dice and not `turn.rng`."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


class Contestant:
    def __init__(self, source: Source, game: Game) -> None:
        self.name = name_of(source)
        self._at_home = partial(as_at_home, source)
        self._game = game
        self._rules = copy.deepcopy(game.rules)
        self._imports = (
            PrivateImports(source.path.resolve().parent)
            if isinstance(source, BotFile)
            else contextlib.nullcontext()
        )
        self._make = self._attempt(lambda: _maker(source))
        self.forget()
        if not self._attempt(lambda: jobs.profile(self._bot)).plays(game.id):
            raise BotError(f"{self.name} does not play {game.id}")

    def forget(self) -> None:
        """A new instance for each game, or it might know a deal from the pair's other game."""
        self._bot = self._attempt(self._make)

    def deck(self) -> str | Deck | None:
        return self._attempt(lambda: jobs.choose_deck(self._game.id, self._bot))

    def ask(self, position: Position, report: Callable[[Fault], object]) -> jobs.Answer:
        def tell(fault: Fault) -> None:
            report(replace(fault, line=self._at_home(fault.line), cause=self._at_home(fault.cause)))

        with self._imports:
            return jobs.ask(self._bot, position, tell, timed=position.nodes is None)

    def rules_document(self) -> Json:
        """Its own copy, renewed if it has changed it. To compare is far cheaper than to copy."""
        if self._rules != self._game.rules:
            self._rules = copy.deepcopy(self._game.rules)
        return self._rules

    def _attempt(self, job: Callable[[], T]) -> T:
        """Outside a move, whatever goes wrong in the author's code ends the duel."""
        try:
            with self._imports:
                return job()
        except BotError as problem:
            problem.args = (self._at_home(str(problem)),)
            raise
        except (Exception, SystemExit) as problem:
            place = where_raised(problem) or self.name
            raise BotError(self._at_home(f"{place}: {jobs.cause_of(problem)}")) from problem


def _maker(source: Source) -> Callable[[], Bot]:
    if isinstance(source, Bot):
        return partial(copy.deepcopy, source)
    if callable(source):
        return source
    if isinstance(source, Copy):
        sys.path += map(str, source.folders)
    bot = load_bot(source if isinstance(source, BotFile) else str(source))
    is_class = not isinstance(source, BotFile) or source.path.suffix.lower() == ".py"
    return type(bot) if is_class else partial(copy.deepcopy, bot)
