"""What can be trained: anything with named numbers that can be written to a file."""

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from importlib.util import decode_source
from pathlib import Path
from typing import TypeAlias

from duelhall import BotError
from duelhall.loading import BotFile, load_bot
from duelhall_bots.parameter_files import ParameterFile
from duelhall_bots.rulebase import tuning
from duelhall_bots.rulebase.bot import script_in
from duelhall_bots.rulebase.syntax import Script
from duelhall_bots.tunable import Tunable
from duelhall_games import Game
from duelhall_games.checking import LARGEST_NUMBER
from duelhall_lab.work.ground import Player
from duelhall_lab.work.helpers import helpers_of

Values: TypeAlias = dict[str, float]

_LEAST_WEIGHT = 0.001
_MAIN = re.compile(r"^(?=if __name__ ==)", re.MULTILINE)


class Subject(ABC):
    def __init__(self, path: Path, values: Values, defaults: Values) -> None:
        """`path` says the kind of file, and where its imports are."""
        self.path = path
        self.values = values
        self.defaults = defaults
        """What it has when nobody has tuned it."""

    @abstractmethod
    def text(self, values: Values) -> str: ...

    def player(self, values: Values) -> BotFile:
        return BotFile(self.path, self.text(self.fitted(values)).encode())

    def fitted(self, values: Values) -> Values:
        """As a file can hold them."""
        bounded = {name: max(-LARGEST_NUMBER, min(LARGEST_NUMBER, v)) for name, v in values.items()}
        return {name: float(f"{value:.5g}") for name, value in bounded.items()}


class _Tuned(Subject):
    """A bot with parameters. Its switches stay as they are."""

    def __init__(self, path: Path, bot: Tunable, game: Game) -> None:
        self._declared = bot.declared(game)
        defaults = {
            n: p.default for n, p in self._declared.items() if not isinstance(p.default, bool)
        }
        self._given = dict(bot.parameters)
        super().__init__(
            path, {name: self._given.get(name, value) for name, value in defaults.items()}, defaults
        )


class _BuiltIn(_Tuned):
    def __init__(self, name: str, bot: Tunable, game: Game) -> None:
        super().__init__(Path("trained.toml"), bot, game)
        self._file = ParameterFile(bot=name, game=game.id)

    def text(self, values: Values) -> str:
        return self._file.model_copy(update={"parameters": self._given | values}).text(
            self._declared
        )


class _Own(_Tuned):
    """The author's file, with a subclass added that has the new parameters."""

    def __init__(self, file: BotFile, bot: Tunable, game: Game) -> None:
        super().__init__(file.path, bot, game)
        self._class, source = type(bot).__name__, decode_source(file.code)
        if helpers_of(file):
            source = _importing_from(file.path.resolve().parent, source)
        self._source, *main = _MAIN.split(source, maxsplit=1)
        self._main = re.sub(rf"\b{self._class}\b", f"Trained{self._class}", "".join(main))

    def text(self, values: Values) -> str:
        lines = "".join(
            f"        {name!r}: {value!r},\n" for name, value in (self._given | values).items()
        )
        heading = f"class Trained{self._class}({self._class}):"
        trained = f"{heading}\n    parameters = {{\n{lines}    }}"
        parts = (self._source.rstrip(), trained, self._main.rstrip())
        return "\n\n\n".join(filter(None, parts)) + "\n"


def _importing_from(folder: Path, source: str) -> str:
    """The trained file lies elsewhere. Its docstring and `__future__` imports must stay first."""
    tree, lines = ast.parse(source), source.split("\n")
    first = tree.body[: ast.get_docstring(tree) is not None]
    first += [each for each in tree.body if getattr(each, "module", None) == "__future__"]
    after = max((each.end_lineno or 0 for each in first), default=0)
    lines.insert(after, f"import sys\n\nsys.path.append({str(folder)!r})\n")
    return "\n".join(lines)


class Scripted(Subject):
    def __init__(self, script: Script) -> None:
        self.script = script
        super().__init__(Path("trained.rules"), tuning.numbers(script), tuning.numbers(script))

    def text(self, values: Values) -> str:
        return str(tuning.tuned(self.script, values))

    def fitted(self, values: Values) -> Values:
        """A rule that was switched off stays so, and no other becomes so."""
        return {
            name: self.values[name] and max(value, _LEAST_WEIGHT)
            if name.startswith(tuning.WEIGHT)
            else value
            for name, value in super().fitted(values).items()
        }


def subject_of(player: Player, game: Game) -> Subject:
    if player == "rulebase":
        return Scripted(script_in(Path("rulebase"), game.script().encode()))
    if isinstance(player, BotFile) and player.path.suffix.lower() == ".rules":
        return Scripted(script_in(*player))
    bot = load_bot(player)
    if not isinstance(bot, Tunable):
        kinds = "minimax, mcts, scorer, rulebase, a .toml or .rules file, or a subclass of Minimax"
        raise BotError(f"this bot has no numbers to train; give {kinds}")
    if isinstance(player, str):
        return _BuiltIn(player, bot, game)
    if player.path.suffix.lower() == ".toml":
        return _BuiltIn(ParameterFile.read(player.code, str(player.path)).bot, bot, game)
    return _Own(player, bot, game)


def equal(values: Mapping[str, float]) -> Values:
    return dict.fromkeys(values, 1.0)
