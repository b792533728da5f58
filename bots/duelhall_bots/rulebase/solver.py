"""A small constraint solver, which decides whether some conditions can all hold at once.

It uses only logic and the facts' ranges, and knows nothing of how a game ties its facts together.
So a "no" is certain, and a "yes" is not.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from duelhall_bots.rulebase.expressions import (
    COMPARISONS,
    Compare,
    Expression,
    FactRead,
    Logic,
    MemoryRead,
)
from duelhall_games import Span, Words

_OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
_MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}


_MAX_LISTED = 64


class Interval(NamedTuple):
    """A range of values that is too large to list. Without bounds, it also stands for any word."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    excluded: frozenset[float | str] = frozenset()

    def allows(self, value: float | str) -> bool:
        fits = isinstance(value, str) or (
            self.low <= value <= self.high and not (self.whole and value % 1)
        )
        return fits and value not in self.excluded


Domain: TypeAlias = frozenset[float | str] | Interval
"""A variable's domain. An empty one is false."""


def domain_of(values: Span | Words) -> Domain:
    if isinstance(values, Words):
        return Interval() if values.choices is None else frozenset(values.choices)
    return _listed(Interval(values.low, values.high, values.whole))


def narrow(values: Domain, sign: str, constant: float | str) -> Domain:
    """Return the part of a domain for which the comparison with `constant` holds."""
    if sign == "==":
        allowed = values.allows(constant) if isinstance(values, Interval) else constant in values
        return frozenset([constant] if allowed else [])
    if not isinstance(values, Interval):
        return frozenset(value for value in values if COMPARISONS[sign](value, constant))
    if isinstance(constant, str) or sign == "!=":
        return values._replace(excluded=values.excluded | {constant})
    if "=" not in sign:
        values = values._replace(excluded=values.excluded | {constant})
    if "<" in sign:
        return _listed(values._replace(high=min(values.high, constant)))
    return _listed(values._replace(low=max(values.low, constant)))


def _listed(values: Interval) -> Domain:
    """Return a range as a set if it is small enough to list."""
    if values.high <= values.low:
        return frozenset(filter(values.allows, [values.low]))
    if values.whole and values.high - values.low < _MAX_LISTED:
        return frozenset(filter(values.allows, range(int(values.low), int(values.high) + 1)))
    return values


class Bound(NamedTuple):
    """A constraint that compares one variable with a constant."""

    variable: int
    sign: str
    constant: float | str


class Junction(NamedTuple):
    """A conjunction of constraints if `needs_all`, and otherwise a disjunction."""

    needs_all: bool
    constraints: Sequence[Constraint]


Constraint: TypeAlias = Bound | Junction
_Known: TypeAlias = dict[int, Domain]


class Solver:
    """Builds constraints and tests them. After `max_steps` steps it gives up and answers yes."""

    def __init__(self, max_steps: int) -> None:
        self._max_steps = max_steps
        self._numbers: dict[Hashable, int] = {}
        self._ranges: list[Domain] = []

    def constraint(self, fact: Expression, holds: bool = True) -> Constraint:
        """Return the constraint that `fact` is true or, if `holds` is false, that it is not."""
        if _is_constant(fact):
            return _constant_constraint(bool(_constant(fact)) == holds)
        if isinstance(fact, Logic) and fact.sign == "not":
            return self.constraint(fact.operands[0], not holds)
        if isinstance(fact, Logic):
            constraints = [self.constraint(operand, holds) for operand in fact.operands]
            return Junction((fact.sign == "and") == holds, constraints)
        if isinstance(fact, Compare):
            return self._comparison(fact.sign if holds else _OPPOSITE[fact.sign], *fact.operands)
        return Bound(self._variable(fact, domain_of(fact.values)), "==", holds)

    def can_hold(
        self, constraints: Sequence[Constraint], given: Mapping[MemoryRead, Domain]
    ) -> bool:
        """Return whether all the constraints can hold, with memory limited to `given`."""
        start = {
            self._numbers[one]: values for one, values in given.items() if one in self._numbers
        }
        branches, steps_left = [(start, list(constraints))], self._max_steps
        while branches and steps_left > 0:
            known, pending = branches.pop()
            steps_left -= len(pending)
            known = dict(known)
            if (choices := self._choices(known, pending)) is None:
                continue
            if not choices:
                return True
            # What is forced comes first, or unrelated choices would multiply before a dead end.
            choices.sort(key=lambda choice: len(choice.constraints))
            if forced := [one.constraints[0] for one in choices if len(one.constraints) == 1]:
                branches.append((known, [*forced, *choices[len(forced) :]]))
            else:
                branches += [(known, [one, *choices[1:]]) for one in choices[0].constraints]
        return bool(branches)

    def _choices(self, known: _Known, pending: list[Constraint]) -> list[Junction] | None:
        """Narrow `known` by what must hold, and return the open choices, or None on a conflict."""
        choices = []
        while pending:
            constraint = pending.pop()
            if isinstance(constraint, Bound):
                known[constraint.variable] = self._narrow(known, constraint)
                if not known[constraint.variable]:
                    return None
            elif constraint.needs_all:
                pending += constraint.constraints
            else:
                choices.append(constraint)
        left = []
        for choice in choices:
            ways = [
                one
                for one in choice.constraints
                if isinstance(one, Junction) or self._narrow(known, one)
            ]
            if not ways:
                return None
            left.append(Junction(False, ways))
        return left

    def _narrow(self, known: _Known, bound: Bound) -> Domain:
        values = known.get(bound.variable, self._ranges[bound.variable])
        return narrow(values, bound.sign, bound.constant)

    def _comparison(self, sign: str, left: Expression, right: Expression) -> Constraint:
        if left == right:
            return _constant_constraint(sign in ("<=", "==", ">="))
        if _is_constant(right):
            return Bound(self._variable(left, domain_of(left.values)), sign, _constant(right))
        if _is_constant(left) or (right, left) in self._numbers:
            return self._comparison(_MIRRORED[sign], right, left)
        # The difference between two facts is a variable of its own.
        ours, theirs, gap = left.values, right.values, Interval()
        if isinstance(ours, Span) and isinstance(theirs, Span):
            gap = Interval(ours.low - theirs.high, ours.high - theirs.low)
        return Bound(self._variable((left, right), gap), sign, 0)

    def _variable(self, key: Hashable, values: Domain) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self._ranges)
            self._ranges.append(values)
        return self._numbers[key]


def _constant_constraint(holds: bool) -> Constraint:
    """Return a constant constraint: an empty conjunction is true, an empty disjunction false."""
    return Junction(holds, [])


def _is_constant(fact: Expression) -> bool:
    return not any(isinstance(part, FactRead | MemoryRead) for part in fact.walk())


def _constant(fact: Any) -> float | str:
    value: float | str = fact.value({}, None)
    return value
