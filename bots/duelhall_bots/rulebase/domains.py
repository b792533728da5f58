"""The domains of the solver's variables: the values that each may still have."""

import math
from typing import NamedTuple, TypeAlias

from duelhall_bots.rulebase.expressions import COMPARISONS
from duelhall_games import Span, Words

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
