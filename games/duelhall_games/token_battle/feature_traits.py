"""Lists the inputs of Token Battle's value network, each by its traits, in `features`' order."""

from collections.abc import Sequence
from itertools import product, starmap
from math import prod

from duelhall_games.features import Traits, between_knots
from duelhall_games.token_battle.card import Card
from duelhall_games.token_battle.constants import ABILITIES, CELLS, KINDS, SIDE

_SIDES = ("mover", "rival")
_ZONES = ("corner", "edge", "inner", "centre")
_GAPS = (-63, -30, -16, -8, -4, 0, 4, 8, 16, 30, 63)
_GAINS = (0, 2, 3, 4, 5, 6, 8, 12, 20)

TOTALS = {
    "turns left": (0, 1, 2, 3, 4, 6, 9, 14, 20, 30, 40, 50),
    "empty cells": (0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 27, 36),
    "income gap": _GAPS,
    "score lead": _GAPS,
    "lead a turn": _GAPS,
    "extra turns": (-2, -1, 0, 1, 2),
    "mover best card": _GAINS,
    "rival best card": _GAINS,
}
"""The knots of each measure of the whole state. It has an input for each value from -64 to 63."""

_TOTAL_INPUTS = (TOTALS, range(-64, 64))
_TOKEN_INPUTS = (_SIDES, KINDS, range(1, 8), _ZONES, range(3), range(3), (False, True))
_LINE_INPUTS = (_SIDES, range(4), range(12))
_GAIN_INPUTS = (_SIDES, ABILITIES, range(-3, 13))

FIRST_TOKEN = prod(map(len, _TOTAL_INPUTS))
FIRST_LINE = FIRST_TOKEN + prod(map(len, _TOKEN_INPUTS))
FIRST_GAIN = FIRST_LINE + prod(map(len, _LINE_INPUTS))
FIRST_CARD = FIRST_GAIN + prod(map(len, _GAIN_INPUTS))


def zones() -> list[int]:
    """Return each cell's index in `_ZONES`."""
    from_edge = [min(line, SIDE - 1 - line) for line in range(SIDE)]
    distances = (
        sorted([from_edge[cell // SIDE], from_edge[cell % SIDE]]) for cell in range(len(CELLS))
    )
    return [near + 1 if far else 0 for near, far in distances]


def all_inputs(cards: Sequence[Card]) -> list[Traits]:
    return [
        *(between_knots(name, value, TOTALS[name]) for name, value in product(*_TOTAL_INPUTS)),
        *starmap(_token, product(*_TOKEN_INPUTS)),
        *starmap(_line, product(*_LINE_INPUTS)),
        *starmap(_gain, product(*_GAIN_INPUTS)),
        *starmap(_card, product(cards, _SIDES, ("top", "second", "third"), (2, 3, 4))),
    ]


def _token(
    side: str, kind: str, value: int, zone: str, straight: int, diagonal: int, can_fall: bool
) -> Traits:
    """`straight` and `diagonal` count the empty cells beside the token, up to 2."""
    token, group = f"{side} {kind}", f"{side} {'traitor' if kind == 'traitor' else 'token'}"
    exposure = f"{straight} and {diagonal} empty"
    return {
        token: 0.25,
        f"{token} of {value}": 0.25,
        f"{token} in {zone}": 0.25,
        f"{token} beside {exposure}": 0.25,
        f"{group} value beside {exposure}": value / 10,
        f"{group} of {value}, {'open' if straight or diagonal else 'closed'}": 0.25,
        f"{token} that can fall": can_fall * 0.25,
        f"{group} value that can fall": can_fall * value / 10,
    }


def _line(side: str, empty: int, targets: int) -> Traits:
    return {
        f"{side} line of {empty} empty": 0.25,
        f"{side} line of {empty} empty, targets": targets / 12,
        f"{side} line with targets of {targets}": 0.25,
    }


def _gain(side: str, ability: str, gain: int) -> Traits:
    traits = between_knots(f"{side} {ability} gain", gain, (-3, 0, 2, 4, 7, 12))
    return {name: amount / 2 for name, amount in traits.items()}


def _card(card: Card, side: str, place: str, stack_size: int) -> Traits:
    """Describe a card by what it is and not by its id, so that mirror images are alike."""
    kind, ability = KINDS[card.kind], ABILITIES[card.ability]
    traits = {
        kind: 0.5,
        f"{kind} value": min(card.value, 12) / 6,
        f"{kind} number": card.kind_number / 6,
        f"{ability} of {card.area_size} cells": 0.5,
        f"{ability} number": min(card.ability_number, 6) / 6,
    }
    groups = (f"{side} {place} card", f"{side} card in a stack of {stack_size}")
    return {f"{group}, {name}": amount for group in groups for name, amount in traits.items()}
