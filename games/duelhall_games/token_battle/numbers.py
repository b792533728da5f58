"""The numbers of a Token Battle card that `lab tune` may change, and the cards' mirror images."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import cast

from duelhall_games.cards.columns import Column
from duelhall_games.cards.numbers import CardNumbers, Number, guesses, levelling_off
from duelhall_games.token_battle.constants import (
    ABILITY_NUMBERS,
    AREAS,
    KIND_NUMBERS,
    NO_LIMIT,
    NumberRange,
)
from duelhall_games.token_battle.pool import CardRow, ability_number
from duelhall_games.validation import LARGEST_NUMBER
from duelhall_games.values import Json

# Guesses of what one point adds to the holder's chance of winning, from tuning the shipped pool.
_POINT_OF_VALUE = 0.06
_POINT_OF_VALUE_WITH = {"traitor": -0.05, "push": 0.03, "vault": 0.03}
_POINT_OF_ABILITY = {
    "strike": 0.05,
    "volley": 0.04,
    "spawn": 0.1,
    "intrigue": -0.01,
    "drain": 0.005,
    "purge": -0.015,
    "rush": -0.005,
    "stall": -0.15,
}
_EFFECT_OF_LIMIT = {1: -0.17, 2: -0.12, 3: -0.07, 4: -0.02, 5: -0.01, NO_LIMIT: 0}
_DOUBT = 0.3


class TokenBattleNumbers(CardNumbers):
    """A card has its value, and a number for its ability and for its kind if they take one."""

    def numbers(self, card: Json, columns: Mapping[str, Column]) -> list[Number]:
        value, kind, ability = card["value"], card["kind"], card["ability"]
        point = _POINT_OF_VALUE_WITH.get(kind) or _POINT_OF_VALUE_WITH.get(ability, _POINT_OF_VALUE)
        values = guesses(1, value, levelling_off(point), min(value + 8, LARGEST_NUMBER))
        found = [Number("value", value, values, f"value worth {point}", _DOUBT)]
        if ability in ABILITY_NUMBERS:
            number = ability_number(cast(CardRow, card))
            found.append(_number("ability_number", ability, number, ABILITY_NUMBERS[ability]))
        if kind in KIND_NUMBERS:
            number = card.get("kind_number", NO_LIMIT)
            found.append(_number("kind_number", kind, number, KIND_NUMBERS[kind]))
        return found

    def with_number(self, card: Json, name: str, value: int) -> Json:
        if (allowed := _ranges(card).get(name)) and value == allowed.default:
            return {field: each for field, each in card.items() if field != name}
        return {**card, name: value}

    def blank(self, card: Json, column: str) -> str:
        allowed = _ranges(card).get(column)
        return "none" if not allowed else str(allowed.default or "no limit")

    def families(self, cards: Sequence[Json]) -> list[Hashable]:
        """Group the cards that are the same but for a turn or a reflection of the board.

        Mirror images whose numbers have come apart are still a family. But where the very same
        card exists with several numbers, the numbers are what tells its families apart.
        """
        keys = [(card["kind"], card["ability"], _shape(card["area"])) for card in cards]
        copies = Counter(zip(keys, (card["area"] for card in cards), strict=True))
        told_by_numbers = {key for (key, _), count in copies.items() if count > 1}
        return [
            (key, *(number.value for number in self.numbers(card, {}) if key in told_by_numbers))
            for key, card in zip(keys, cards, strict=True)
        ]


def _ranges(card: Json) -> dict[str, NumberRange | None]:
    return {
        "ability_number": ABILITY_NUMBERS.get(card["ability"]),
        "kind_number": KIND_NUMBERS.get(card["kind"]),
    }


def _number(name: str, of: str, value: int, allowed: NumberRange) -> Number:
    if allowed.default != NO_LIMIT:
        high = min(allowed.high, max(value, allowed.default) + 3)
        guessed = guesses(allowed.low, value, levelling_off(_POINT_OF_ABILITY[of]), high)
    else:
        guessed = {value: 0.0} | _EFFECT_OF_LIMIT
    return Number(name, value, guessed, of)


def _shape(area: str) -> tuple[int, ...]:
    """Return what an area has in common with its quarter turns, which include its reflections."""
    return min(
        tuple(sorted((direction + turn) % 8 for direction in AREAS[area])) for turn in (0, 2, 4, 6)
    )
