"""Turns pydantic's validation errors into plain sentences."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from pydantic_core.core_schema import ErrorType

_WHOLE_NUMBER = "must be a whole number"
_NUMBER = "must be a number"
_BOOLEAN = "must be true or false"
_OBJECT = "must be an object with named fields"
_TIME = "must be a time with its zone, such as 2027-03-01T17:00Z"

# What follows the field's name, by pydantic's error type. The blanks are from the error's context.
_REQUIREMENTS = {
    "missing": "is missing",
    "extra_forbidden": "is not known here; check its spelling",
    "string_type": "must be text",
    "string_too_short": "must have at least {min_length} characters",
    "string_too_long": "must have at most {max_length} characters",
    "string_pattern_mismatch": "has a character that is not allowed",
    "too_short": "must have at least {min_length} entries",
    "too_long": "must have at most {max_length} entries",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "union_tag_invalid": "must be one of {expected_tags}, not {tag!r:.40}",
    "list_type": "must be a list",
    "tuple_type": "must be a list",
    "json_invalid": "is not valid JSON",
    "base64_decode": "must be in base64",
    "int_parsing_size": "has too many digits",
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], _WHOLE_NUMBER),
    **dict.fromkeys(["float_type", "float_parsing", "finite_number"], _NUMBER),
    **dict.fromkeys(["bool_type", "bool_parsing"], _BOOLEAN),
    **dict.fromkeys(["dict_type", "model_type", "model_attributes_type"], _OBJECT),
    **dict.fromkeys(["datetime_type", "datetime_parsing", "datetime_from_date_parsing"], _TIME),
    "timezone_aware": _TIME,
}
_UNITS = {"day": 86_400_000, "hour": 3_600_000, "minute": 60_000, "second": 1000}


def explain(error: Mapping[str, Any], location: Sequence[object] | None = None) -> str:
    """Return one entry of `ValidationError.errors()` as a sentence that names the field.

    `location` replaces the error's own path to the field. The refused value is left out, as it may
    be a password.
    """
    path = tuple(error["loc"] if location is None else location)
    field = ".".join(str(part)[:40] for part in path) or "the input"
    kind, context = error["type"], dict(error.get("ctx", {}))
    if kind == "value_error":
        return _custom_message(field, str(context["error"]))
    if kind not in get_args(ErrorType) and kind not in _REQUIREMENTS:
        return _custom_message(field, error["msg"])
    if kind == "string_type" and path[-1:] == ("str",):  # The first choice of a union.
        return f"{field.removesuffix('.str')} must be text, a whole number, true or false"
    if kind == "literal_error" and path[-1:] == ("[key]",):  # The name of a dictionary's entry.
        return f"{field.removesuffix('.[key]')} is not known here; use {context['expected']}"
    if words := re.fullmatch(r"\^\(([\w|-]+)\)\$", str(context.get("pattern"))):
        return f"{field} must be one of {words[1].replace('|', ', ')}"
    if kind == "string_too_short" and context["min_length"] == 1:
        return f"{field} must not be blank"
    if field.endswith("_ms"):
        context |= {
            bound: _format_duration(context[bound]) for bound in context.keys() & {"ge", "le"}
        }
    return f"{field} {_REQUIREMENTS.get(kind, 'is not valid').format(**context)}"


def _custom_message(field: str, message: str) -> str:
    """Join the field's name to a message from one of Duelhall's own validators."""
    message = message[:1].lower() + message[1:300]
    if message.startswith("must "):
        return f"{field} {message}"
    return message if field in message.split() else f"{field}: {message}"


def _format_duration(ms: int) -> str:
    """Show milliseconds in a larger unit too, since people often type seconds by mistake."""
    for unit, size in _UNITS.items():
        if ms and ms % size == 0:
            return f"{ms // size} {unit}{'s' * (ms > size)} ({ms} ms)"
    return str(ms)
