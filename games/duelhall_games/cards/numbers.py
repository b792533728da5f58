"""Tells `lab tune` which numbers of a card it may change, and which cards change together."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from duelhall_games.cards.columns import Column
from duelhall_games.values import Json

UNKNOWN_DIRECTION = 3.0
"""The `doubt` of a number that may as well weaken a card as strengthen it."""

_EVERY_VALUE_UP_TO = 30


class Number(NamedTuple):
    """One number of a card, with the values that it may take."""

    name: str
    """The name by which a designer locks it: its column, or `column.N` for one of several."""

    value: int

    guesses: Mapping[int, float]
    """For each allowed value, a guess of what it adds to the holder's chance of winning.

    Only the differences count. They choose the first step, and measurements then correct them.
    """

    group: str
    """Numbers of one group work alike, so what is learned of one card's carries over to others."""

    doubt: float = 0.5
    """The likely error of the guesses, as a share of them. Above 1, even their sign is in doubt."""


class CardNumbers:
    """The numbers of a game's cards. By default they are the columns that hold whole numbers."""

    def numbers(self, card: Json, columns: Mapping[str, Column]) -> list[Number]:
        """Return the numbers of a card. Cards of one family must have the same names here."""
        guess = levelling_off(0.02)
        return [
            Number(name, value, _allowed(guesses(0, value, guess), read), name, UNKNOWN_DIRECTION)
            for name, read in columns.items()
            if type(value := card.get(name)) is int and value >= 0
        ]

    def with_number(self, card: Json, name: str, value: int) -> Json:
        """Return a copy of the card in which one number has another value."""
        return {**card, name: value}

    def blank(self, card: Json, column: str) -> str:
        """Say what it means that a card leaves an optional column blank."""
        return "default"

    def families(self, cards: Sequence[Json]) -> list[Hashable]:
        """Return a key for each card. Cards with equal keys are given the same numbers."""
        return [card["id"] for card in cards]


def guesses(
    low: int, value: int, guess: Callable[[int], float], high: int | None = None
) -> dict[int, float]:
    """Return `Number.guesses` for the values from `low` to `high`, and for the present `value`.

    `high` is by default about twice the present value. Large values are a tenth apart.
    """
    high = 2 * value + 6 if high is None else high
    values, each = {value}, low
    while each <= high:
        values.add(each)
        each += 1 if each < _EVERY_VALUE_UP_TO else each // 10
    return {each: guess(each) for each in sorted(values)}


def levelling_off(step: float) -> Callable[[int], float]:
    """Return a guess that grows by `step` a point, and less as the card nears a certain win."""
    return lambda value: math.atan(2 * step * value) / 2


def _allowed(guessed: Mapping[int, float], read: Column) -> dict[int, float]:
    """Leave out the values that the column refuses."""
    allowed = {}
    for value, guess in guessed.items():
        try:
            read(str(value))
        except ValueError:
            continue
        allowed[value] = guess
    return allowed
