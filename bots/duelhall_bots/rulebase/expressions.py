"""The terms of a rule with their names resolved, ready to be evaluated for a move.

Expressions that say the same are equal, which lets `solver` treat them as one variable.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from duelhall_games import Candidate, Fact, Span, Words, YesOrNo

Memory: TypeAlias = dict[str, Any]

# Far past any sensible figure, and keeps a long product from reaching infinity.
_MAX_MAGNITUDE = 1e15

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda left, right: clamp(left * right, _MAX_MAGNITUDE),
    "/": lambda left, right: clamp(left / right, _MAX_MAGNITUDE) if right else 0,
    "min": min,
    "max": max,
}


def clamp(number: float, limit: float) -> float:
    return limit if number > limit else -limit if number < -limit else number


class Expression:
    """A node of an expression tree."""

    def value(self, memory: Memory, move: Candidate) -> Any:
        raise NotImplementedError

    @property
    def values(self) -> Span | Words:
        """The range of values that it can have."""
        return YesOrNo()

    def walk(self) -> Iterator["Expression"]:
        """Yield this expression and all those inside it."""
        yield self

    @cached_property
    def about_move(self) -> bool:
        """Whether its value can differ from one move to another."""
        return any(
            isinstance(part, FactRead) and (part.after or part.fact.about == "move")
            for part in self.walk()
        )


@dataclass(frozen=True)
class LiteralValue(Expression):
    constant: float | str

    def value(self, memory: Memory, move: Candidate) -> Any:
        return self.constant

    @property
    def values(self) -> Span | Words:
        if isinstance(self.constant, str):
            return Words("word", (self.constant,))
        if isinstance(self.constant, bool):
            return YesOrNo()
        return Span(self.constant, self.constant, self.constant % 1 == 0)


@dataclass(frozen=True)
class FactRead(Expression):
    """Reads one of the game's facts."""

    name: str
    words: tuple[str, ...]
    after: bool
    fact: Fact = field(compare=False)

    def value(self, memory: Memory, move: Candidate) -> Any:
        subject = move if self.fact.about == "move" else move.after if self.after else move.before
        return self.fact.read(subject, *self.words)

    @property
    def values(self) -> Span | Words:
        return self.fact.values


@dataclass(frozen=True)
class MemoryRead(Expression):
    """Reads a value that the script's own actions set."""

    key: str
    start: float | str = field(compare=False)
    kind: Span | Words = field(compare=False)

    def value(self, memory: Memory, move: Candidate) -> Any:
        return memory.get(self.key, self.start)

    @property
    def values(self) -> Span | Words:
        return self.kind


@dataclass(frozen=True)
class Operation(Expression):
    """An operator, named by `sign`, applied to other expressions."""

    sign: str
    operands: tuple[Expression, ...]

    def walk(self) -> Iterator[Expression]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


class Arithmetic(Operation):
    def value(self, memory: Memory, move: Candidate) -> Any:
        combine, total = ARITHMETIC[self.sign], self.operands[0].value(memory, move)
        for operand in self.operands[1:]:
            total = combine(total, operand.value(memory, move))
        return total

    @property
    def values(self) -> Span:
        return Span(whole=False)


class Compare(Operation):
    def value(self, memory: Memory, move: Candidate) -> bool:
        left, right = self.operands
        return COMPARISONS[self.sign](left.value(memory, move), right.value(memory, move))


class Logic(Operation):
    """`and`, `or`, or `not`."""

    def value(self, memory: Memory, move: Candidate) -> bool:
        answers = (operand.value(memory, move) for operand in self.operands)
        return all(answers) if self.sign == "and" else any(answers) == (self.sign == "or")
