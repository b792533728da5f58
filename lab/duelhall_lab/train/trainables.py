"""The kinds of bot that can be trained: each has named numbers, and can be written to a file."""

import ast
import re
from abc import ABC, abstractmethod
from importlib.util import decode_source
from pathlib import Path
from typing import TypeAlias

from duelhall import BotError
from duelhall.loader import BotFile
from duelhall.local_bots import locate
from duelhall.packages import Build
from duelhall.packages.dependencies import imported_files
from duelhall_bots.parameter_files import ParameterFile
from duelhall_bots.rulebase import tuning
from duelhall_bots.rulebase.bot import read_script
from duelhall_bots.rulebase.syntax import Script
from duelhall_bots.tunable import Tunable
from duelhall_games import Game
from duelhall_games.validation import LARGEST_NUMBER
from duelhall_lab.play.bots import PinnedBot, bot_name
from duelhall_lab.play.loaded_bot import LoadedBot

Values: TypeAlias = dict[str, float]
"""A bot's numbers, by name."""

_MIN_WEIGHT = 0.001
_MAIN_GUARD = re.compile(r"^(?=if __name__ ==)", re.MULTILINE)


class Trainable(ABC):
    """A bot's numbers, and a way to write the same bot with other numbers."""

    def __init__(self, path: Path, values: Values, defaults: Values) -> None:
        """`path` gives the kind of file to write, and the folder of the bot's imports."""
        self.path = path
        self.values = values
        self.defaults = defaults
        """The numbers of the untuned bot."""

    @abstractmethod
    def text(self, values: Values) -> str:
        """Return the text of the bot's file with these numbers."""

    def bot(self, values: Values) -> BotFile:
        return BotFile(self.path, self.text(self.clamp(values)).encode())

    def clamp(self, values: Values) -> Values:
        """Return these numbers, limited and rounded so that a file can hold them."""
        bounded = {name: max(-LARGEST_NUMBER, min(LARGEST_NUMBER, v)) for name, v in values.items()}
        return {name: float(f"{value:.5g}") for name, value in bounded.items()}


class _ParameterBot(Trainable):
    """A bot with declared parameters. Those that are switches are not trained."""

    def __init__(self, path: Path, bot: Tunable, game: Game) -> None:
        self._declared = bot.declared(game)
        defaults = {
            n: p.default for n, p in self._declared.items() if not isinstance(p.default, bool)
        }
        self._given = dict(bot.parameters)
        super().__init__(
            path, {name: self._given.get(name, value) for name, value in defaults.items()}, defaults
        )


class _BuiltInBot(_ParameterBot):
    """A built-in bot, which is written as a parameter file."""

    def __init__(self, name: str, bot: Tunable, game: Game) -> None:
        super().__init__(Path("trained.toml"), bot, game)
        self._file = ParameterFile(bot=name, game=game.id)

    def text(self, values: Values) -> str:
        return self._file.model_copy(update={"parameters": self._given | values}).text(
            self._declared
        )


class _PythonBot(_ParameterBot):
    """An author's Python file, which is written with a subclass that has the new parameters."""

    def __init__(self, file: BotFile, bot: Tunable, game: Game) -> None:
        super().__init__(file.path, bot, game)
        self._class, source = type(bot).__name__, decode_source(file.code)
        self._build = file.build
        for folder in _needed_folders(file):
            source = _with_import_folder(folder, source)
        self._source, *main = _MAIN_GUARD.split(source, maxsplit=1)
        self._main = re.sub(rf"\b{self._class}\b", f"Trained{self._class}", "".join(main))

    def bot(self, values: Values) -> BotFile:
        return super().bot(values)._replace(build=self._build)

    def text(self, values: Values) -> str:
        lines = "".join(
            f"        {name!r}: {value!r},\n" for name, value in (self._given | values).items()
        )
        heading = f"class Trained{self._class}({self._class}):"
        trained = f"{heading}\n    parameters = {{\n{lines}    }}"
        parts = (self._source.rstrip(), trained, self._main.rstrip())
        return "\n\n\n".join(filter(None, parts)) + "\n"


def _needed_folders(file: BotFile) -> list[Path]:
    """Return the folders in which a copy of a bot's file must look for its modules and data."""
    if file.build:
        entry = file.build.folder / str(file.build.package.manifest.entry)
        return sorted({entry.parent, file.build.folder})
    needs_own = imported_files(file.path, file.code) or locate(file)[1]
    return [file.path.resolve().parent] if needs_own else []


def _with_import_folder(folder: Path, source: str) -> str:
    """Make `source` import from `folder`, keeping its docstring and `__future__` imports first."""
    tree, lines = ast.parse(source), source.split("\n")
    first = tree.body[: ast.get_docstring(tree) is not None]
    first += [each for each in tree.body if getattr(each, "module", None) == "__future__"]
    after = max((each.end_lineno or 0 for each in first), default=0)
    lines.insert(after, f"import sys\n\nsys.path.append({str(folder)!r})\n")
    return "\n".join(lines)


class TrainableScript(Trainable):
    """A rule script, whose numbers are its constants and its rules' weights."""

    def __init__(self, script: Script) -> None:
        self.script = script
        super().__init__(Path("trained.rules"), tuning.numbers(script), tuning.numbers(script))

    def text(self, values: Values) -> str:
        return str(tuning.with_numbers(self.script, values))

    def clamp(self, values: Values) -> Values:
        """Also keep a weight of 0, which switches a rule off, and let no other weight reach 0."""
        return {
            name: self.values[name] and max(value, _MIN_WEIGHT)
            if name.startswith(tuning.WEIGHT)
            else value
            for name, value in super().clamp(values).items()
        }


def trainable_of(source: PinnedBot, game: Game) -> Trainable:
    """Return a bot as something to train. Raises `BotError` if it has no numbers."""
    if isinstance(source, Build):
        raise BotError(f"{bot_name(source)} is a program, so it can only be the opponent")
    if isinstance(source, BotFile) and not source.path.suffix:
        source = source.path.name  # A package's entry may be a built-in bot.
    if source == "rulebase":
        return TrainableScript(read_script(Path("rulebase"), game.script().encode()))
    if isinstance(source, BotFile) and source.path.suffix.lower() == ".rules":
        return TrainableScript(read_script(source.path, source.code))
    bot = LoadedBot(bot_name(source), source).instance
    if not isinstance(bot, Tunable):
        kinds = "minimax, mcts, scorer, rulebase, a .toml or .rules file, or a subclass of Minimax"
        raise BotError(f"this bot has no numbers to train; give {kinds}")
    if isinstance(source, str):
        return _BuiltInBot(source, bot, game)
    if source.path.suffix.lower() == ".toml":
        return _BuiltInBot(ParameterFile.read(source.code, str(source.path)).bot, bot, game)
    return _PythonBot(source, bot, game)
