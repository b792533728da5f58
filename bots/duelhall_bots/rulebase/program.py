"""A script bound to one game and its options."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

from duelhall_bots.rulebase.actions import ON_MOVES
from duelhall_bots.rulebase.binder import Binder
from duelhall_bots.rulebase.bound_actions import Action, bind_action
from duelhall_bots.rulebase.expressions import Expression
from duelhall_bots.rulebase.limits import MAX_PROBLEMS
from duelhall_bots.rulebase.problems import Problem, ScriptError, quoted
from duelhall_bots.rulebase.syntax import (
    Constant,
    Definition,
    Group,
    Item,
    Rule,
    Script,
    Section,
    States,
)
from duelhall_games import Game, Options

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True, eq=False)
class BoundRule:
    """A rule with its names resolved. `number` is its index in the program."""

    source: Rule
    number: int
    conditions: tuple[Expression, ...]
    actions: tuple[Action, ...]

    @property
    def chooses(self) -> bool:
        return any(action.kind.chooses for action in self.actions)


class Step(NamedTuple):
    """A group of rules, of which one fires at most. A lone rule is a group of one."""

    rules: list[BoundRule]
    drawn: bool


class Program:
    """The rules of a script that apply to one game and its options, ready to run.

    A rule with an error goes into `problems` and is left out, so that the rest can still run under
    another card pool.
    """

    def __init__(self, script: Script, game: Game, options: Options) -> None:
        self.problems: list[Problem] = []
        self.rules: list[BoundRule] = []
        self.steps: list[Step] = []
        self._binder = Binder(game)
        items = list(_loaded(script.items, game, options))
        # A deffact may use any constant, but only the deffacts above it.
        self._each(self._define, sorted(items, key=lambda item: isinstance(item, Definition)))
        for item in items:
            if isinstance(item, Rule):
                self.steps.append(Step(self._bind([item]), drawn=False))
            elif isinstance(item, Group):
                self.steps.append(Step(self._bind(item.rules), item.drawn))

    def _define(self, item: Item) -> None:
        binder = self._binder
        if isinstance(item, Constant | Definition) and binder.knows(item.name.text):
            raise ScriptError(item.at, f"the name {quoted(item.name)} is taken", "choose another")
        if isinstance(item, Constant):
            binder.constants[item.name.text] = binder.constant(item.value)
        elif isinstance(item, Definition):
            binder.define(item.name.text, item.term)
        elif isinstance(item, States):
            if binder.states:
                raise ScriptError(item.at, "the states are declared twice", "join the two lists")
            binder.states = tuple(name.text for name in item.names)

    def _bind(self, rules: Iterable[Rule]) -> list[BoundRule]:
        first = len(self.rules)
        for rule in rules:
            known = len(self.problems)
            conditions = self._each(self._binder.condition, rule.facts)
            actions = self._each(partial(bind_action, rule=rule, binder=self._binder), rule.actions)
            if clashing := [call for call in rule.actions if call.name in ON_MOVES][1:]:
                message = "a rule can do only one thing with its moves"
                self.problems.append(Problem(clashing[0].at, message, "split it in two"))
            if len(self.problems) == known < MAX_PROBLEMS:
                self.rules.append(BoundRule(rule, len(self.rules), conditions, actions))
        return self.rules[first:]

    def _each(self, bind: Callable[[T], U], sources: Iterable[T]) -> tuple[U, ...]:
        """Bind each source, recording errors in `problems` and leaving those sources out."""
        bound = []
        for source in sources:
            if len(self.problems) >= MAX_PROBLEMS:
                break
            try:
                bound.append(bind(source))
            except ScriptError as error:
                self.problems.append(error.problem)
        return tuple(bound)


def option_text(value: object) -> str:
    """Return an option's value as a script spells it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _loaded(items: Iterable[Item], game: Game, options: Options) -> Iterator[Item]:
    """Yield the items that apply, with each `#load-if` section resolved."""
    for item in items:
        if not isinstance(item, Section):
            yield item
            continue
        name = item.name.text
        if item.value is None:
            defined = name == game.id
        else:
            defined = name in options and option_text(options[name]) == str(item.value)
        yield from _loaded(item.then if defined != item.negated else item.otherwise, game, options)
