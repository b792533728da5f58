"""Parses the `effect` column of the cards, which docs/game-designers/pool-files.md describes."""

import re
from typing import NamedTuple

from duelhall_games.arcomage.card import Action, Branch, Change, Copy, Damage, Operand, SwapWalls
from duelhall_games.arcomage.constants import STATS
from duelhall_games.errors import BadRules

BRANCH = re.compile(r"if (\S+) (<|<=|==|>=|>) (\S+) then (.+?)(?: else (.+))?")

_SIDES = {"self": [0], "enemy": [1], "both": [0, 1]}

_WHO = "(self|enemy|both)"
_STAT = f"({'|'.join(STATS)})"
_AMOUNT = r"[0-9]{1,6}"


class Effect(NamedTuple):
    """A card's actions, and whether its player then moves again or discards and moves again."""

    actions: list[Action]
    again: bool
    discard_again: bool


def read_effect(text: str) -> Effect:
    """Parse the text of an effect. Raises `BadRules`."""
    statements = [statement.strip() for statement in text.split(";")]
    actions = [
        action
        for statement in statements
        if statement not in ("again", "discard-again")
        for action in _statement(statement)
    ]
    return Effect(actions, "again" in statements, "discard-again" in statements)


def _statement(text: str) -> list[Action]:
    if found := BRANCH.fullmatch(text):
        left, comparison, right, then, otherwise = found.groups()
        return [
            Branch(_operand(left), comparison, _operand(right), _branch(then), _branch(otherwise))
        ]
    return _action(text)


def _branch(text: str | None) -> list[Action]:
    return [action for part in text.split(" & ") for action in _action(part)] if text else []


def _action(text: str) -> list[Action]:
    if found := re.fullmatch(rf"{_WHO}\.{_STAT} ([+-]{_AMOUNT})", text):
        return [Change(side, STATS.index(found[2]), int(found[3])) for side in _SIDES[found[1]]]
    if found := re.fullmatch(rf"{_WHO} damage ({_AMOUNT})", text):
        return [Damage(side, int(found[2])) for side in _SIDES[found[1]]]
    if found := re.fullmatch(rf"{_WHO}\.{_STAT} = (\S+)", text):
        return [Copy(side, STATS.index(found[2]), _operand(found[3])) for side in _SIDES[found[1]]]
    if text == "swap wall":
        return [SwapWalls()]
    raise BadRules(f"{text!r} is not an action")


def _operand(text: str) -> Operand:
    if found := re.fullmatch(rf"(self|enemy)\.{_STAT}", text):
        return Operand(_SIDES[found[1]][0], STATS.index(found[2]))
    if re.fullmatch(_AMOUNT, text):
        return Operand(constant=int(text))
    raise BadRules(f"{text!r} is neither a number nor one player's stat")
