"""Bots that run a script: `rulebase`, and any `.rules` file."""

from abc import abstractmethod
from pathlib import Path

from duelhall import Bot, BotError, Choice, Resign, Turn
from duelhall_bots.imagination import game_of
from duelhall_bots.rulebase import interpreter
from duelhall_bots.rulebase.parser import parse, read
from duelhall_bots.rulebase.problems import BadScript, Problem
from duelhall_bots.rulebase.program import Program
from duelhall_bots.rulebase.scope import scope_of
from duelhall_bots.rulebase.syntax import Script
from duelhall_games import Game, game_ids


class Scripted(Bot):
    """Its note on each move names the rule that chose it."""

    def __init__(self) -> None:
        self._programs: dict[tuple[object, ...], Program] = {}

    @abstractmethod
    def bind(self, game: Game, turn: Turn) -> Program: ...

    def program(self, turn: Turn) -> Program:
        key = (turn.rules, *turn.options.items())
        if key not in self._programs:
            self._programs[key] = self.bind(game_of(turn), turn)
        return self._programs[key]

    def choose(self, turn: Turn) -> Choice | Resign:
        return interpreter.answer(interpreter.run(self.program(turn), turn))


class Rulebase(Scripted):
    """Plays each game by the script that the game brings."""

    def bind(self, game: Game, turn: Turn) -> Program:
        name = f"the script of {game.id}"
        try:
            program = Program(parse(game.script()), game, turn.options)
        except BadScript as bad:
            raise _refusal(name, [bad.problem]) from None
        # Under other rules than the shipped ones, a card that the script names may be gone.
        if program.problems and game.rules == game.default_rules():
            raise _refusal(name, program.problems)
        return program


def from_script(script: Script, name: str) -> Scripted:
    try:
        scope = scope_of(script)
    except BadScript as bad:
        raise _refusal(name, [bad.problem]) from None
    if scope.problems:
        raise _refusal(name, scope.problems)

    class OneScript(Scripted):
        games = None if sorted(scope.games) == game_ids() else tuple(scope.games)

        def bind(self, game: Game, turn: Turn) -> Program:
            return Program(script, game, turn.options)

    return OneScript()


def from_file(path: Path, content: bytes) -> Scripted:
    return from_script(script_in(path, content), str(path))


def script_in(path: Path, content: bytes) -> Script:
    try:
        return read(content)
    except BadScript as bad:
        raise _refusal(str(path), [bad.problem]) from None


def _refusal(name: str, problems: list[Problem]) -> BotError:
    more = " (`duelhall bot check` lists the other errors)" if problems[1:] else ""
    return BotError(problems[0].line(name) + more)
