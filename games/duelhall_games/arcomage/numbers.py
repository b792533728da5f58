"""The numbers of an Arcomage card that `lab tune` may change: its cost and its amounts."""

import re
from collections.abc import Mapping

from duelhall_games.arcomage.constants import GENERATORS
from duelhall_games.cards.columns import Column
from duelhall_games.cards.numbers import (
    UNKNOWN_DIRECTION,
    CardNumbers,
    Number,
    guesses,
    levelling_off,
)
from duelhall_games.values import Json

_AMOUNT = re.compile(
    r"(?P<who>self|enemy|both)(?:\.(?P<stat>[a-z]+) (?P<sign>[+-])| damage )(?P<amount>[0-9]+)"
)
_LARGEST_AMOUNT = 999_999

# Guesses of what one point adds to the holder's chance of winning.
_POINT_OF_COST = -0.01
_POINT_OF = {"tower": 0.02, "wall": 0.007, "damage": 0.01} | dict.fromkeys(GENERATORS, 0.06)
_POINT_OF_RESOURCE = 0.006
_SHARE_IF_BOTH = 0.2


class ArcomageNumbers(CardNumbers):
    """A card has `cost`, and `effect.1`, `effect.2` and so on for the amounts in its effect."""

    def numbers(self, card: Json, columns: Mapping[str, Column]) -> list[Number]:
        cost = card["cost"]
        costs = guesses(0, cost, levelling_off(_POINT_OF_COST), min(2 * cost + 6, _LARGEST_AMOUNT))
        amounts = enumerate(_AMOUNT.finditer(card["effect"]), 1)
        return [
            Number("cost", cost, costs, f"cost in {card['resource']}"),
            *(_amount(f"effect.{place}", found) for place, found in amounts),
        ]

    def with_number(self, card: Json, name: str, value: int) -> Json:
        if name == "cost":
            return {**card, "cost": value}
        effect, place = card["effect"], int(name.removeprefix("effect."))
        start, end = list(_AMOUNT.finditer(effect))[place - 1].span("amount")
        return {**card, "effect": f"{effect[:start]}{value}{effect[end:]}"}


def _amount(name: str, found: re.Match[str]) -> Number:
    """Describe one amount. It stays above 0, so that the card keeps every part of its effect."""
    who, stat, amount = found["who"], found["stat"] or "damage", int(found["amount"])
    point = _POINT_OF.get(stat, _POINT_OF_RESOURCE) * (1 if found["sign"] == "+" else -1)
    point *= {"self": 1, "enemy": -1, "both": _SHARE_IF_BOTH}[who]
    high = min(amount + 2 if stat in GENERATORS else 2 * amount + 6, _LARGEST_AMOUNT)
    group = f"{who}.{stat} {found['sign']}"
    number = Number(name, amount, guesses(1, amount, levelling_off(point), high), group)
    return number._replace(doubt=UNKNOWN_DIRECTION) if who == "both" else number
