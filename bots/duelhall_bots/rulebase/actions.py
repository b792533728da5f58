"""The actions of the language, and what each does when its rule fires."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from duelhall_bots.rulebase.expressions import Expression, Memory, MemoryRead, clamp
from duelhall_bots.rulebase.syntax import Rule
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.step_values import step_values
from duelhall_bots.search.steps import Seating, is_simultaneous
from duelhall_games import Candidate, FastChance
from duelhall_games.validation import LARGEST_NUMBER

PLAY_BEST = "play-best"


@dataclass
class ScriptRun:
    """The state of one turn's run through the script."""

    memory: Memory
    rng: Random
    seating: Seating
    moves: list[Candidate]
    """The moves that are still candidates. In the end, one of them is made at random."""

    applicable: list[Rule] = field(default_factory=list)
    """The rules that were reached and whose facts about the position held, fired or not."""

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


class ActionType(NamedTuple):
    """The definition of one action: its usage and meaning for the reference, and its code."""

    takes: str
    meaning: str
    do: Callable[..., None]
    chooses: bool = False
    sets: str | None = None
    """The memory fact that it changes. `do` receives its `MemoryRead` in place of a NAME."""


def _play(firing: Firing, rank: Callable[[Candidate], Any] = lambda move: 0) -> None:
    ranks = [rank(move) for move in firing.fitting]
    best = max(ranks)
    ranked = zip(firing.fitting, ranks, strict=True)
    firing.run.moves = [move for move, own in ranked if own == best]


def _play_highest(firing: Firing, *keys: Expression) -> None:
    _play(firing, lambda move: [key.value(firing.run.memory, move) for key in keys])


def _play_lowest(firing: Firing, *keys: Expression) -> None:
    _play(firing, lambda move: [-key.value(firing.run.memory, move) for key in keys])


def _play_best(firing: Firing) -> None:
    now, memory = firing.fitting[0].before, firing.run.memory
    evaluator = now.game.evaluator()
    changes = {
        name: bool(memory[key]) if isinstance(default, bool) else float(memory[key])
        for name, default in evaluator.parameters.items()
        if (key := f"strategic-number {name}") in memory
    }
    seating = firing.run.seating
    judge = OutcomeEvaluator(evaluator.tuned(changes), seating)
    if is_simultaneous(now.state):
        chance = FastChance(firing.run.rng.getrandbits(64))
        values = step_values(now.state, now.seat, judge, chance, seating)
        _play(firing, lambda move: values[move.move])
    else:
        _play(firing, lambda move: judge.value(move.after.state, now.seat))


def _keep(firing: Firing) -> None:
    firing.run.moves = firing.fitting


def _avoid(firing: Firing) -> None:
    others = [move for move in firing.run.moves if move not in firing.fitting]
    firing.run.moves = others or firing.run.moves


def _resign(firing: Firing) -> None:
    firing.run.resigned = True


def _note(firing: Firing, *parts: Expression) -> None:
    values = map(firing.value, parts)
    firing.run.notes.append(" ".join(one if isinstance(one, str) else f"{one:g}" for one in values))


def _store(firing: Firing, target: MemoryRead, expression: Expression) -> None:
    value = firing.value(expression)
    firing.run.memory[target.key] = (
        value if isinstance(value, str) else clamp(value, LARGEST_NUMBER)
    )


def _generate(firing: Firing, target: MemoryRead, highest: Expression) -> None:
    firing.run.memory[target.key] = firing.run.rng.randint(1, max(1, int(firing.value(highest))))


def _enable_timer(firing: Firing, target: MemoryRead, turns: Expression) -> None:
    firing.run.memory[target.key] = False
    firing.run.memory["timers"][target.key] = firing.value(turns)


def _disable_timer(firing: Firing, target: MemoryRead) -> None:
    firing.run.memory[target.key] = False
    firing.run.memory["timers"].pop(target.key, None)


def _disable_self(firing: Firing) -> None:
    firing.run.memory["disabled"].append(firing.rule_number)


ACTIONS = {
    "play": ActionType("", "Makes one of the fitting moves, at random.", _play, chooses=True),
    "play-highest": ActionType(
        "NUMBER...",
        "Makes the fitting move with the highest number. Further numbers break ties.",
        _play_highest,
        chooses=True,
    ),
    "play-lowest": ActionType(
        "NUMBER...", "The same, with the lowest.", _play_lowest, chooses=True
    ),
    PLAY_BEST: ActionType(
        "",
        "Makes the fitting move that the game's evaluator likes best, under the strategic numbers.",
        _play_best,
        chooses=True,
    ),
    "resign": ActionType("", "Gives up the match.", _resign, chooses=True),
    "keep": ActionType("", "Leaves the later rules only the fitting moves.", _keep),
    "avoid": ActionType(
        "", "Hides the fitting moves from later rules, unless none would remain.", _avoid
    ),
    "note": ActionType("VALUE...", "Adds text and the values of facts to the move's note.", _note),
    "set-state": ActionType("STATE", "Changes the script's state.", _store, sets="in-state"),
    "set-goal": ActionType("NAME NUMBER", "Stores a number for the match.", _store, sets="goal"),
    "set-strategic-number": ActionType(
        "NAME NUMBER", "Steers `play-best` from now on.", _store, sets="strategic-number"
    ),
    "generate-random-number": ActionType(
        "NUMBER", "Draws `random-number`, from 1 to this.", _generate, sets="random-number"
    ),
    "enable-timer": ActionType(
        "NAME NUMBER",
        "Starts a timer that runs out after this many of the script's own turns.",
        _enable_timer,
        sets="timer-triggered",
    ),
    "disable-timer": ActionType("NAME", "Stops a timer.", _disable_timer, sets="timer-triggered"),
    "disable-self": ActionType("", "This rule fires no more in this match.", _disable_self),
}
ON_MOVES = {"keep", "avoid", *(name for name, kind in ACTIONS.items() if kind.chooses)}
