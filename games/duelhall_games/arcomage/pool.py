"""The rules document of Arcomage: its cards and taverns."""

import re
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games import columns
from duelhall_games.arcomage import terms
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Tavern
from duelhall_games.arcomage.notation import read_effect
from duelhall_games.checking import MOST_CARDS, Count, Id, Name, Positive, Several, checked
from duelhall_games.errors import BadRules
from duelhall_games.tables import shipped_rows
from duelhall_games.values import Json

_LONGEST_EFFECT = 500
_LARGEST_DECK = 2500


class Numbers(TypedDict):
    tower: Count
    wall: Count
    quarry: Count
    magic: Count
    dungeon: Count
    bricks: Count
    gems: Count
    recruits: Count


class CardRow(TypedDict):
    id: Id
    name: Name
    resource: Literal["bricks", "gems", "recruits"]
    cost: Count
    copies: Annotated[int, Field(ge=1, le=100)]
    effect: Annotated[str, Field(max_length=_LONGEST_EFFECT)]
    flags: Several[Literal["undiscardable", "mm8"]]


class TavernRow(Numbers):
    id: Id
    win_tower: Positive
    win_resources: Positive
    resource_victory: Literal["all", "any"]


class Document(TypedDict):
    cards: Annotated[list[CardRow], Field(max_length=MOST_CARDS)]
    taverns: Annotated[list[TavernRow], Field(min_length=1, max_length=100)]


def _effect(cell: str) -> str:
    """As a spreadsheet leaves it: it capitalises, and a keyboard may give a longer minus."""
    text = re.sub("[\u2212\u2013]", "-", cell.lower()).rstrip("; ")
    if len(text) > _LONGEST_EFFECT:
        raise ValueError(f"the limit on an effect is {_LONGEST_EFFECT} characters")
    read_effect(text)
    return text


COLUMNS: dict[str, columns.Column] = {
    "id": columns.card_id,
    "name": columns.card_name,
    "resource": columns.one_of(terms.RESOURCES),
    "cost": columns.whole_number(0),
    "copies": columns.whole_number(1, 100),
    "effect": _effect,
    "flags": columns.some_of(("undiscardable", "mm8")),
}

_DOCUMENT = TypeAdapter(Document)


class Pool:
    def __init__(self, rules: Json) -> None:
        document = checked(_DOCUMENT, rules, "rules", BadRules)
        rows = document["cards"]
        self.cards = {row["id"]: _card(number, row) for number, row in enumerate(rows)}
        self.deck = [row["id"] for row in rows for _ in range(row["copies"])]
        self.taverns = {row["id"]: _tavern(row) for row in document["taverns"]}
        if len(self.cards) < len(rows):
            raise BadRules("rules.cards: two cards have the same id")
        if len(self.deck) < 2 * terms.HAND_SIZE:
            raise BadRules("rules.cards: there are too few to deal two hands")
        if len(self.deck) > _LARGEST_DECK:
            raise BadRules(f"rules.cards: the limit is {_LARGEST_DECK} cards, counting copies")
        if sum(not self.cards[card].discardable for card in self.deck) >= terms.HAND_SIZE:
            raise BadRules("rules.cards: a hand of undiscardable cards would leave no move")


def in_order(numbers: Numbers) -> list[int]:
    return [numbers[stat] for stat in terms.STATS]  # type: ignore[literal-required]


def _card(number: int, row: CardRow) -> Card:
    try:
        effect = read_effect(row["effect"])
    except BadRules as problem:
        raise BadRules(f"rules.cards.{number}.effect ({row['id']}): {problem}") from None
    return Card(
        number,
        row["id"],
        row["resource"],
        row["cost"],
        effect.actions,
        again=effect.again,
        discard_again=effect.discard_again,
        discardable="undiscardable" not in row["flags"],
    )


def _tavern(row: TavernRow) -> Tavern:
    needs_all = row["resource_victory"] == "all"
    return Tavern(in_order(row), row["win_tower"], row["win_resources"], needs_all)


def shipped_document() -> Document:
    """Validation turns the tables' text into numbers, and drops the provenance column."""
    cards = [
        {**row, "flags": row["flags"].split()} for row in shipped_rows(__package__, "cards.csv")
    ]
    taverns = shipped_rows(__package__, "taverns.csv")
    return _DOCUMENT.validate_python({"cards": cards, "taverns": taverns})
