"""Plays a Python bot, a script or a built-in bot in this process, so a move costs no message."""

import copy
import pickle
from collections.abc import Callable
from dataclasses import replace

from duelhall import BotError, Resign, jobs
from duelhall.charged_time import ThreadTimer
from duelhall.faults import Fault
from duelhall.positions import Position
from duelhall.programs.allowance import Allowance, describe_timeout
from duelhall_games import Deck, Game, Json
from duelhall_lab.play.loaded_bot import Loadable, LoadedBot
from duelhall_lab.play.player import Player


class PythonPlayer(Player):
    """A loaded bot with its own copy of the rules.

    Under a time budget it has the same `Allowance` as a program. Raises `BotError` if the bot does
    not load, or does not play `game`.
    """

    def __init__(self, name: str, source: Loadable, game: Game) -> None:
        super().__init__(name, game)
        self._loaded = LoadedBot(name, source)
        self._rules = copy.deepcopy(game.rules)
        self._allowance = Allowance(None)
        self._timer: ThreadTimer | None = None
        if not (profile := self._loaded.read_profile()).plays(game.id):
            raise BotError(f"{self.name} {profile.refusal(game.id)}")

    def start_game(self) -> None:
        self._loaded.reset()
        self._allowance = Allowance(None)

    def choose_deck(self) -> str | Deck | None:
        return self._loaded.choose_deck(self._game.id)

    def rules_document(self) -> Json:
        """Return the bot's own copy of the rules, renewed if the bot has changed it."""
        if self._rules != self._game.rules:  # Comparing is far cheaper than copying.
            self._rules = copy.deepcopy(self._game.rules)
        return self._rules

    def ask(self, position: Position, on_fault: Callable[[Fault], object]) -> jobs.Answer:
        if position.nodes is None:
            return self._ask_timed(position, on_fault)
        return self._loaded.answer(position, on_fault)

    def end_game(self) -> None:
        if self._timer:
            self._timer.close()
            self._timer = None

    def _ask_timed(self, position: Position, report: Callable[[Fault], object]) -> jobs.Answer:
        """Return the bot's answer, or resign if it came later than its allowance permits."""
        timer = self._timer = self._timer or ThreadTimer()
        limit_s, slow_moves = self._allowance.limit_s(position), list[Fault]()
        untouched = replace(position, state=pickle.loads(pickle.dumps(position.state)))

        def note(fault: Fault) -> None:
            if not fault.loses:
                slow_moves.append(fault)
            report(fault)

        with timer:
            answer = self._loaded.answer(position, note)
        self._allowance.spend(untouched, timer.charged_s)
        if timer.charged_s <= limit_s or isinstance(answer.choice, Resign):
            return answer
        line = slow_moves[0].line if slow_moves else ""
        cause = describe_timeout(limit_s)
        report(Fault("timeout", line, cause, untouched))
        return jobs.Answer(Resign(), None)
