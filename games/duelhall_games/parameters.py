"""The named, tunable numbers of an evaluator or a bot."""

import reprlib
from collections.abc import Mapping
from difflib import get_close_matches
from typing import NamedTuple

from duelhall_games.errors import BadParameters
from duelhall_games.validation import LARGEST_NUMBER


class Parameter(NamedTuple):
    """The declaration of one tunable number: its default, and what it means."""

    default: float
    """A default of True or False makes the parameter a switch."""

    meaning: str


def resolve_parameters(
    declared: Mapping[str, Parameter], given: Mapping[str, object] | None
) -> dict[str, float]:
    """Return a value for every declared parameter, using the defaults for those not given.

    Raises `BadParameters` for an unknown name or a bad value.
    """
    values = {name: parameter.default for name, parameter in declared.items()}
    for name, value in (given or {}).items():
        if name not in declared:
            near = get_close_matches(name[:64].lower(), declared, n=1)
            hint = f"did you mean {near[0]}?" if near else f"there are: {', '.join(declared)}"
            raise BadParameters(f"there is no parameter {reprlib.repr(name)}; {hint}")
        values[name] = _validate_value(name, value, isinstance(declared[name].default, bool))
    return values


def _validate_value(name: str, value: object, is_switch: bool) -> float:
    if is_switch:
        if isinstance(value, bool):
            return value
        raise BadParameters(f"{name} is true or false, not {reprlib.repr(value)}")
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise BadParameters(f"{name} is a number, not {reprlib.repr(value)}")
    if not abs(value) <= LARGEST_NUMBER:
        raise BadParameters(f"{name} must lie within {LARGEST_NUMBER} of 0")
    return float(value)
