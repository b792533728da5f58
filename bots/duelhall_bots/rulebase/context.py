"""The working state of one run of a script, which its actions read and change."""

from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from duelhall_bots.rulebase.expressions import Expression, Memory
from duelhall_bots.rulebase.syntax import Rule
from duelhall_games import Candidate


@dataclass
class ScriptRun:
    """The state of one turn's run through the script."""

    memory: Memory
    rng: Random
    moves: list[Candidate]
    """The moves that are still candidates. In the end, one of them is made at random."""

    fired: list[Rule] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    chosen: bool = False
    resigned: bool = False

    @cached_property
    def move(self) -> Candidate:
        return self.rng.choice(self.moves)


class Firing(NamedTuple):
    """What an action receives: the run, and the moves for which its rule's facts hold."""

    run: ScriptRun
    fitting: list[Candidate]
    rule_number: int

    def value(self, expression: Expression) -> Any:
        move = self.run.move if expression.about_move else self.fitting[0]
        return expression.value(self.run.memory, move)
