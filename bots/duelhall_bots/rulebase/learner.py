"""Bots that learn by dynamic scripting: online between matches, or in the lab."""

from collections.abc import Collection
from pathlib import Path

from cachetools import LRUCache
from filelock import FileLock

from duelhall import BotError, Choice, Ending, Resign, Turn
from duelhall.files import write_atomically
from duelhall_bots.rulebase import interpreter
from duelhall_bots.rulebase.actions import ON_MOVES, ScriptRun
from duelhall_bots.rulebase.bot import from_script, read_script
from duelhall_bots.rulebase.dynamic import Drawn, Phase, Rulebases
from duelhall_bots.rulebase.expressions import Memory
from duelhall_bots.rulebase.program import Program
from duelhall_bots.rulebase.scope import needs_of
from duelhall_bots.rulebase.syntax import Script
from duelhall_bots.rulebase.tuning import WEIGHT, numbers, with_numbers
from duelhall_bots.sampling_bot import SamplingBot
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.turn_state import game_of

_PROGRAMS_KEPT = 256
_HEADING = "; Learnt weights. The bot rewrites this file after each match."


class Learner(SamplingBot):
    """Draws a script for each match, and leaves in its memory what `learn` needs.

    That is `drawn`, the evaluator's `estimates` of its points at each of its turns, and `phases`,
    which has the bounds of each rulebase's slice of those estimates.
    """

    def __init__(self, rulebases: Rulebases, name: str) -> None:
        if not rulebases.groups():
            raise BotError(f"{name} has no group to learn from; put rules in a (draw-one ...)")
        self._written = self._current = rulebases
        self._rulebase_of = {
            id(rule): index
            for index, group in enumerate(rulebases.groups())
            for rule in group.rules
        }
        self._programs: LRUCache[object, Program] = LRUCache(_PROGRAMS_KEPT)

    def needs(self) -> Collection[str]:
        return needs_of(self._written.script)

    def rulebases(self) -> Rulebases:
        """Return the rulebases with their current weights."""
        return self._current

    def learn(self, memory: Memory, points: float) -> None:
        """Reweight the rulebases after a match, given the bot's last memory of it."""
        estimates, phases = [*memory["estimates"], points], {}
        for index, (first, end) in memory["phases"].items():
            during = estimates[first:end]
            phases[index] = Phase(during[-1] - during[0], len(during) - 1)
        self._current = self.rulebases().after(memory["drawn"], points, phases)

    def choose(self, turn: Turn) -> Choice | Resign:
        memory = turn.memory
        if "drawn" not in memory:
            memory.update(drawn=self.rulebases().draw(turn.rng), estimates=[], phases={})
        script_run = interpreter.run(self._program(memory["drawn"], turn), turn)
        if game_of(turn).has_evaluator:
            self._record_turn(script_run, memory)
        return interpreter.answer(script_run)

    def _record_turn(self, script_run: ScriptRun, memory: Memory) -> None:
        now, estimates = script_run.moves[0].before, memory["estimates"]
        judge = OutcomeEvaluator(now.game.evaluator(), script_run.seating)
        this_turn = len(estimates)
        estimates.append(judge.win_probability(now.state, now.seat))
        for rule in script_run.applicable:
            if (index := self._rulebase_of.get(id(rule))) is not None:
                first, end = memory["phases"].get(index, (this_turn, 0))
                # A move shows in the next estimate. A rule that only sets things acts to the end.
                lasts = end is None or ON_MOVES.isdisjoint(call.name for call in rule.actions)
                memory["phases"][index] = (first, None if lasts else this_turn + 2)

    def _program(self, drawn: Drawn, turn: Turn) -> Program:
        key = (str(drawn), turn.rules, *turn.options.items())
        if key not in self._programs:
            self._programs[key] = Program(
                self._written.script_of(drawn), game_of(turn), turn.options
            )
        return self._programs[key]


class OnlineLearner(Learner):
    """A learner that updates its weights after each match, in a file that its processes share."""

    def __init__(self, source: Path, content: bytes, learnt: Path, size: int | None) -> None:
        super().__init__(Rulebases(read_script(source, content), size), str(source))
        vars(self)["games"] = from_script(self._written.script, str(source)).games
        self._file = learnt
        if learnt.resolve() == source.resolve():
            raise BotError(f"--learn would drop the comments of {source}; name another file")
        try:
            with FileLock(f"{self._file}.lock"):
                self._save(self.rulebases().script)
        except OSError as problem:
            raise BotError(f"cannot keep weights in {learnt}: {problem.strerror}") from None

    def rulebases(self) -> Rulebases:
        if not self._file.exists():
            return self._written
        if _HEADING.encode() not in (content := self._file.read_bytes()):
            raise BotError(f"--learn would overwrite {self._file}; name another file")
        learnt = numbers(read_script(self._file, content))
        weights = {name: value for name, value in learnt.items() if name.startswith(WEIGHT)}
        if not weights.keys() & numbers(self._written.script).keys():
            raise BotError(f"{self._file} holds another script; give --learn another file")
        return Rulebases(with_numbers(self._written.script, weights), self._written.size)

    def after_match(self, ending: Ending) -> None:
        if "drawn" in ending.memory and ending.result["reason"] not in ("aborted", "timeout"):
            with FileLock(f"{self._file}.lock"):
                self.learn(ending.memory, ending.points)
                self._save(self._current.script)

    def _save(self, script: Script) -> None:
        write_atomically(self._file, f"{_HEADING}\n{script}".encode())
