"""Bots that run a script: `rulebase`, and any `.rules` file."""

from abc import abstractmethod
from collections.abc import Collection
from pathlib import Path

from duelhall import BotError, Choice, Resign, Turn
from duelhall_bots.rulebase import interpreter
from duelhall_bots.rulebase.parser import parse, read
from duelhall_bots.rulebase.problems import Problem, ScriptError
from duelhall_bots.rulebase.program import Program
from duelhall_bots.rulebase.scope import needs_of, scope_of
from duelhall_bots.rulebase.syntax import Script
from duelhall_bots.sampling_bot import SamplingBot
from duelhall_bots.turn_state import game_of
from duelhall_games import Game, game_ids


class ScriptBot(SamplingBot):
    """A bot that plays by a rule script. Its note on each move names the rule that chose it."""

    def __init__(self) -> None:
        self._programs: dict[tuple[object, ...], Program] = {}

    @abstractmethod
    def bind(self, game: Game, turn: Turn) -> Program:
        """Return the script bound to this game and to the turn's options."""

    def choose(self, turn: Turn) -> Choice | Resign:
        key = (turn.rules, *turn.options.items())
        if key not in self._programs:
            self._programs[key] = self.bind(game_of(turn), turn)
        return interpreter.answer(interpreter.run(self._programs[key], turn))


class Rulebase(ScriptBot):
    """Plays each game by the script that the game brings."""

    def bind(self, game: Game, turn: Turn) -> Program:
        name = f"the script of {game.id}"
        try:
            program = Program(parse(game.script()), game, turn.options)
        except ScriptError as error:
            raise _bot_error(name, [error.problem]) from None
        # Under other rules than the shipped ones, a card that the script names may be gone.
        if program.problems and game.rules == game.default_rules():
            raise _bot_error(name, program.problems)
        return program


def from_script(script: Script, name: str) -> ScriptBot:
    """Return a bot that plays by the script. Raises `BotError`, which names it `name`."""
    try:
        scope = scope_of(script)
    except ScriptError as error:
        raise _bot_error(name, [error.problem]) from None
    if scope.problems:
        raise _bot_error(name, scope.problems)

    class OneScript(ScriptBot):
        games = None if sorted(scope.games) == game_ids() else tuple(scope.games)

        def needs(self) -> Collection[str]:
            return needs_of(script)

        def bind(self, game: Game, turn: Turn) -> Program:
            return Program(script, game, turn.options)

    return OneScript()


def from_file(path: Path, content: bytes) -> ScriptBot:
    return from_script(read_script(path, content), str(path))


def read_script(path: Path, content: bytes) -> Script:
    """Parse the content of a file. Raises `BotError`, with the place of the error."""
    try:
        return read(content)
    except ScriptError as error:
        raise _bot_error(str(path), [error.problem]) from None


def _bot_error(name: str, problems: list[Problem]) -> BotError:
    more = " (`duelhall bot check` lists the other errors)" if problems[1:] else ""
    return BotError(problems[0].line(name) + more)
