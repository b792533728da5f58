"""Checks data from outside before it can reach a compiled state's fixed-size arrays."""

import reprlib
from collections.abc import Iterable, Mapping
from typing import Annotated, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from duelhall_games.errors import BadPosition, GameError
from duelhall_protocol.validation import explain

T = TypeVar("T")

LARGEST_NUMBER = 1_000_000
MOST_CARDS = 250
LONGEST_NAME = 64

# Otherwise pydantic lists every bad item, and a file can hold millions.
Several = Annotated[list[T], Field(fail_fast=True)]

Count = Annotated[int, Field(ge=0, le=LARGEST_NUMBER)]
Positive = Annotated[int, Field(ge=1, le=LARGEST_NUMBER)]
Seat = Annotated[int, Field(ge=0, le=1)]
Id = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]*$", max_length=64)]
Name = Annotated[str, Field(max_length=LONGEST_NAME)]


def checked(shape: TypeAdapter[T], data: object, what: str, refusal: type[GameError]) -> T:
    """`data` in its shape, with no coercion, or a refusal that names the first bad field."""
    try:
        return shape.validate_python(data, strict=True)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise refusal(explain(first, [what, *first["loc"]])) from None


def cards_named(ids: Iterable[str], cards: Mapping[str, T]) -> list[T]:
    try:
        return [cards[card_id] for card_id in ids]
    except KeyError as unknown:
        raise BadPosition(f"position: there is no card {reprlib.repr(unknown.args[0])}") from None
