"""Parsers for the columns of a card pool's spreadsheet."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from duelhall_games.validation import LARGEST_NUMBER, MAX_NAME_LENGTH

Column: TypeAlias = Callable[[str], object]
"""Turns the text of a cell into a value, or raises `ValueError` with the reason."""

_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)


@dataclass(frozen=True)
class OptionalColumn:
    """A column that a file may lack or leave blank. The card then has no such field."""

    read: Column

    def __call__(self, cell: str) -> object:
        return self.read(cell)


def card_id(cell: str) -> str:
    if not re.fullmatch("[a-z0-9][a-z0-9-]{0,63}", cell.lower()):
        raise ValueError(f"{cell[:70]!r} is not an id, which is up to 64 of a-z, 0-9 and -")
    return cell.lower()


def card_name(cell: str) -> str:
    if not 0 < len(cell) <= MAX_NAME_LENGTH:
        raise ValueError(f"a name is 1 to {MAX_NAME_LENGTH} characters")
    return cell


def whole_number(low: int, high: int = LARGEST_NUMBER) -> Column:
    def read(cell: str) -> int:
        # 3.00 is a spreadsheet's 3, but 1.000 may be one or a thousand.
        plain = re.fullmatch(r"\+?[0-9]{1,9}([.,]00?)?|[0-9]([.,][0-9]{1,20})?[eE]\+?0?[0-9]", cell)
        number = Decimal(cell.replace(",", ".")) if plain else None
        if number is None or number % 1 or not low <= number <= high:
            raise ValueError(f"{cell[:40]!r} is not a whole number from {low} to {high}")
        return int(number)

    return read


def yes_or_no(cell: str) -> bool:
    if cell.lower() not in _YES_OR_NO:
        raise ValueError(f"{cell[:40]!r} is neither yes nor no")
    return _YES_OR_NO[cell.lower()]


def one_of(choices: Collection[str]) -> Column:
    def read(cell: str) -> str:
        if cell.lower() not in choices:
            raise ValueError(f"{cell[:40]!r} is not one of: {', '.join(choices)}")
        return cell.lower()

    return read


def some_of(choices: Collection[str]) -> Column:
    """Return a parser for a list of choices, separated by spaces, commas or semicolons."""
    return lambda cell: [one_of(choices)(word) for word in re.findall(r"[^\s,;]+", cell)]
