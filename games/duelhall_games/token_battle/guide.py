"""The text that clients show for Token Battle. A card's text is generated from its data."""

from duelhall_games.token_battle import constants
from duelhall_games.token_battle.pool import CardRow, ability_number
from duelhall_games.values import Json

_KINDS = {
    "plain": "Pays its value to its owner after every move.",
    "traitor": "Pays each of its owner's opponents.",
    "beacon": "Every token around it pays 1 more, whoever owns it.",
    "burning": "Loses 1 after each of its owner's moves.",
    "turret": "After each of its owner's moves, hits the nearest token north, east, south and west "
    "for 1, if that is an enemy{limit}.",
    "repeller": "After each of its owner's moves, shoves the enemies{limit} straight beside it "
    "one cell away.",
    "shell": "Destroyed by damage, it leaves a plain 1.",
}

_ABILITIES = {
    "strike": "Tokens {where} lose {n}, yours too.",
    "volley": "Tokens {where} lose {n} for each of yours among them, yours too.",
    "push": "Tokens {limit}{where} slide one cell away. Over the edge, they are gone.",
    "vault": "Tokens {limit}{where} jump to its far side. Over the edge, they are gone.",
    "spawn": "Empty cells {where} get a plain {n} of yours.",
    "intrigue": "Empty cells {where} get a traitor {n} of yours, which pays each opponent.",
    "capture": "Enemies {limit}{where} become yours, and it gains their values.",
    "drain": "Takes {n} from each of your tokens {where}.",
    "purge": "Enemies {where} turn plain and gain {n}.",
    "ignite": "Plain tokens {limit}{where} start burning, yours too.",
    "rush": "With {n} or more tokens {where}, you move again.",
    "stall": "Each opponent gets {turns}.",
}

_AREAS = {
    "none": "in no cell",
    "row": "to its left and right",
    "column": "above and below it",
    "rising": "on its rising diagonal",
    "falling": "on its falling diagonal",
    "north": "along its top",
    "east": "along its right",
    "south": "along its bottom",
    "west": "along its left",
    "plus": "straight beside it",
    "cross": "diagonally beside it",
    "ring": "all around it",
}


def guide(cards: list[CardRow]) -> Json:
    return {
        "summary": "Place tokens that pay you every move, and knock out theirs.",
        "how_to_play": [
            "Choose the top card of one of your four stacks, then an empty cell. The card puts "
            "its token there, acts on the cells that it marks, and goes under its stack.",
            "After every move, all players add up their tokens and score that much. A token "
            "placed early pays many times.",
            f"The game ends at {constants.SCORE_LIMIT} points, after {constants.TURN_LIMIT} moves, "
            "or when the board is full. The highest score wins.",
            "With three or four players, every token that is not yours is an enemy, and the "
            "scores decide each place. The tokens of a player who leaves are taken off the board.",
        ],
        "endings": {
            "score-limit": f"The game ends when a score reaches {constants.SCORE_LIMIT}.",
            "turn-limit": f"All {constants.TURN_LIMIT} moves have been made.",
            "board-full": "The board is full.",
        },
        "score_endings": ["score-limit", "turn-limit", "board-full"],
        "options": {"stacks": {"hidden": "Hidden", "open": "Open: all decks are shown"}},
        "cards": {card["id"]: _card(card) for card in cards},
        "kinds": {kind: _kind(kind, cards) for kind in _KINDS},
        "abilities": {
            ability: {"name": ability.title(), "text": _ability_text(ability, usual.default)}
            for ability, usual in constants.ABILITY_NUMBERS.items()
        },
        "cells": list(constants.CELLS),
        "deck": {
            "stacks": constants.STACKS,
            "most": constants.LARGEST_STACK,
            "text": f"{constants.STACKS} stacks of {constants.SMALLEST_STACK} to "
            f"{constants.LARGEST_STACK} cards, and no card twice. "
            "The first card of a stack is played first.",
        },
    }


def _ability_text(ability: str, number: int, where: str = "in its area") -> str:
    limit = "" if number == constants.NO_LIMIT else f"of value {number} or less "
    turns = "an extra turn" if number == 1 else f"{number} extra turns"
    return _ABILITIES[ability].format(where=where, n=number, limit=limit, turns=turns)


def _kind_text(kind: str, number: int | None = None) -> str:
    limit = f" of value {number} or less" if number else ""
    return _KINDS[kind].format(limit=limit)


def _kind(kind: str, cards: list[CardRow]) -> Json:
    """Describe a kind of token, and under `by_number` each variant that these cards place."""
    numbers = [card.get("kind_number") for card in cards if card["kind"] == kind]
    variants = {str(number): _kind_text(kind, number) for number in numbers if number}
    return {"name": kind.title(), "text": _kind_text(kind), "by_number": variants}


def _card(card: CardRow) -> Json:
    kind, ability = card["kind"], card["ability"]
    sentences = []
    if ability != "none":
        text = _ability_text(ability, ability_number(card), _AREAS[card["area"]])
        sentences.append(f"{ability.title()}: {text}")
    if kind != "plain" or not sentences:
        sentences.append(f"{kind.title()}: {_kind_text(kind, card.get('kind_number'))}")
    return {
        "name": card["name"],
        "text": " ".join(sentences),
        "value": card["value"],
        "kind": kind,
        "ability": ability,
        "ability_text": "" if ability == "none" else _ability_text(ability, ability_number(card)),
        "area": [
            list(constants.DIRECTIONS[direction]) for direction in constants.AREAS[card["area"]]
        ],
    }
