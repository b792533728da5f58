"""Validates data from outside, before it can reach a compiled state's fixed-size arrays."""

import json
import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from duelhall_games.errors import BadPosition, GameError
from duelhall_protocol.validation import explain

T = TypeVar("T")

LARGEST_NUMBER = 1_000_000
MAX_CARDS = 250
MAX_NAME_LENGTH = 64

# Otherwise pydantic lists every bad item, and a file can hold millions.
FailFastList = Annotated[list[T], Field(fail_fast=True)]

Count = Annotated[int, Field(ge=0, le=LARGEST_NUMBER)]
Positive = Annotated[int, Field(ge=1, le=LARGEST_NUMBER)]
Seat = Annotated[int, Field(ge=0, le=1)]
Id = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]*$", max_length=64)]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]


def validate(
    adapter: TypeAdapter[T], data: object, root_name: str, error_class: type[GameError]
) -> T:
    """Validate `data` against `adapter` without coercion, and return it.

    Raises `error_class`, naming the first bad field as a path that begins with `root_name`.
    """
    try:
        return adapter.validate_python(data, strict=True)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise error_class(explain(first, [root_name, *first["loc"]])) from None


def look_up_cards(ids: Iterable[str], cards: Mapping[str, T]) -> list[T]:
    """Return the cards with these ids. Raises `BadPosition` for an unknown id."""
    try:
        return [cards[card_id] for card_id in ids]
    except KeyError as unknown:
        raise BadPosition(f"position: there is no card {reprlib.repr(unknown.args[0])}") from None


MAX_JSON_DEPTH = 200


def read_json(text: str | bytes, pairs: Callable[[Any], Any] | None = None) -> Any:
    """Parse JSON that is shallow enough for any later recursion over it to be safe.

    `pairs` is the `object_pairs_hook` of `json.loads`. Raises `ValueError`.
    """
    too_deep = ValueError(f"the limit on nesting is {MAX_JSON_DEPTH} levels")
    try:
        data = json.loads(text, object_pairs_hook=pairs)
    except RecursionError:
        raise too_deep from None
    level = [data]
    for _ in range(MAX_JSON_DEPTH + 1):
        holders = (each for each in level if isinstance(each, dict | list))
        level = [v for each in holders for v in (each.values() if isinstance(each, dict) else each)]
        if not level:
            return data
    raise too_deep
