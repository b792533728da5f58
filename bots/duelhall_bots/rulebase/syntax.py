"""The syntax tree of a script. `str` gives a node's text again, without the comments.

Two scripts that say the same are equal, wherever in their files they say it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from textwrap import indent
from typing import NamedTuple, TypeAlias

FORMAT = 1


class Place(NamedTuple):
    """A line and a column in a script's file, both from 1."""

    line: int = 1
    column: int = 1


@dataclass(frozen=True)
class Node:
    """A part of a script. Its place is ignored when nodes are compared."""

    at: Place = field(default=Place(), compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Word(Node):
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Text(Node):
    text: str

    def __str__(self) -> str:
        return f'"{self.text}"'


@dataclass(frozen=True)
class Number(Node):
    value: float

    def __str__(self) -> str:
        return repr(self.value).removesuffix(".0")


@dataclass(frozen=True)
class Call(Node):
    """A fact, an action, or an operation on facts. Only a game can tell which."""

    name: str
    arguments: tuple[Term, ...] = ()

    def __str__(self) -> str:
        return _form(self.name, *self.arguments)


@dataclass(frozen=True)
class Comparison(Node):
    left: Term
    operator: str
    right: Term

    def __str__(self) -> str:
        return _form(self.left, self.operator, self.right)


Term: TypeAlias = Word | Text | Number | Call | Comparison


@dataclass(frozen=True)
class Format(Node):
    version: Number

    def __str__(self) -> str:
        return _form("format", self.version)


@dataclass(frozen=True)
class Games(Node):
    ids: tuple[Word, ...]

    def __str__(self) -> str:
        return _form("game", *self.ids)


@dataclass(frozen=True)
class Constant(Node):
    name: Word
    value: Number | Word
    """A number, or the name of an earlier constant."""

    def __str__(self) -> str:
        return _form("defconst", self.name, self.value)


@dataclass(frozen=True)
class Definition(Node):
    """A `deffact`: a name that stands for `term`."""

    name: Word
    term: Term

    def __str__(self) -> str:
        return _form("deffact", self.name, self.term)


@dataclass(frozen=True)
class States(Node):
    names: tuple[Word, ...]

    def __str__(self) -> str:
        return _form("defstates", *self.names)


@dataclass(frozen=True)
class Rule(Node):
    """A `defrule`: when all its facts hold for some move, its actions run."""

    name: str | None
    weight: float
    facts: tuple[Call | Comparison, ...]
    actions: tuple[Call, ...]

    @property
    def label(self) -> str:
        return f"{self.name or 'rule'} (line {self.at.line})"

    def __str__(self) -> str:
        name = f" {self.name}" if self.name else ""
        weight = f" :weight {Number(self.weight)}" if self.weight != 1 else ""
        return f"(defrule{name}{weight}\n{_indented([*self.facts, '=>', *self.actions])})"


@dataclass(frozen=True)
class Group(Node):
    """Rules of which only one fires: the heaviest that holds, or one drawn by weight."""

    drawn: bool
    rules: tuple[Rule, ...]

    def __str__(self) -> str:
        return f"({'draw-one' if self.drawn else 'heaviest'}\n{_indented(self.rules)})"


@dataclass(frozen=True)
class Section(Node):
    """A `#load-if` section: items for one game or, with a `value`, for one value of an option."""

    name: Word
    value: Word | Number | None
    negated: bool
    then: tuple[Item, ...]
    otherwise: tuple[Item, ...] = ()

    def __str__(self) -> str:
        opening = "#load-if-not-defined" if self.negated else "#load-if-defined"
        lines = [f"{opening} {self.name} {self.value or ''}".rstrip(), *self.then]
        if self.otherwise:
            lines += ["#else", *self.otherwise]
        return "\n".join(map(str, [*lines, "#end-if"]))


Item: TypeAlias = Format | Games | Constant | Definition | States | Rule | Group | Section


@dataclass(frozen=True)
class Script:
    items: tuple[Item, ...] = ()

    def __str__(self) -> str:
        return "\n".join(f"{item}\n" for item in self.items)

    def walk(self) -> Iterator[Item]:
        """Yield every item, including those inside groups and sections."""
        for item in self.items:
            yield item
            if isinstance(item, Group):
                yield from item.rules
            elif isinstance(item, Section):
                yield from Script(item.then + item.otherwise).walk()


def _form(*parts: object) -> str:
    return f"({' '.join(map(str, parts))})"


def _indented(lines: Iterable[object]) -> str:
    return indent("\n".join(map(str, lines)), "  ")
