"""The rules document of Arcomage: its cards and taverns."""

import re
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.arcomage import constants
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Tavern
from duelhall_games.arcomage.effect_parser import read_effect
from duelhall_games.cards import columns
from duelhall_games.errors import BadRules
from duelhall_games.package_data import read_shipped_csv
from duelhall_games.validation import MAX_CARDS, Count, FailFastList, Id, Name, Positive, validate
from duelhall_games.values import Json

_MAX_EFFECT_LENGTH = 500
_MAX_DECK_SIZE = 2500


class Stats(TypedDict):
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
    effect: Annotated[str, Field(max_length=_MAX_EFFECT_LENGTH)]
    flags: FailFastList[Literal["undiscardable", "mm8"]]


class TavernRow(Stats):
    id: Id
    win_tower: Positive
    win_resources: Positive
    resource_victory: Literal["all", "any"]


class Document(TypedDict):
    """The part of the rules document that is particular to Arcomage."""

    cards: Annotated[list[CardRow], Field(max_length=MAX_CARDS)]
    taverns: Annotated[list[TavernRow], Field(min_length=1, max_length=100)]


def _effect(cell: str) -> str:
    """Validate an effect's cell, undoing a spreadsheet's capitals and typographic minus signs."""
    text = re.sub("[\u2212\u2013]", "-", cell.lower()).rstrip("; ")
    if len(text) > _MAX_EFFECT_LENGTH:
        raise ValueError(f"the limit on an effect is {_MAX_EFFECT_LENGTH} characters")
    read_effect(text)
    return text


COLUMNS: dict[str, columns.Column] = {
    "id": columns.card_id,
    "name": columns.card_name,
    "resource": columns.one_of(constants.RESOURCES),
    "cost": columns.whole_number(0),
    "copies": columns.whole_number(1, 100),
    "effect": _effect,
    "flags": columns.some_of(("undiscardable", "mm8")),
}

_DOCUMENT = TypeAdapter(Document)


class Pool:
    """The cards, the deck and the taverns of a rules document. A bad one raises `BadRules`."""

    def __init__(self, rules: Json) -> None:
        document = validate(_DOCUMENT, rules, "rules", BadRules)
        rows = document["cards"]
        self.cards = {row["id"]: _card(number, row) for number, row in enumerate(rows)}
        self.deck = [row["id"] for row in rows for _ in range(row["copies"])]
        self.taverns = {row["id"]: _tavern(row) for row in document["taverns"]}
        if len(self.cards) < len(rows):
            raise BadRules("rules.cards: two cards have the same id")
        if len(self.deck) < 2 * constants.HAND_SIZE:
            raise BadRules("rules.cards: there are too few to deal two hands")
        if len(self.deck) > _MAX_DECK_SIZE:
            raise BadRules(f"rules.cards: the limit is {_MAX_DECK_SIZE} cards, counting copies")
        if sum(not self.cards[card].discardable for card in self.deck) >= constants.HAND_SIZE:
            raise BadRules("rules.cards: a hand of undiscardable cards would leave no move")


def stat_values(numbers: Stats) -> list[int]:
    """Return a player's stats in the order of `STATS`."""
    return [numbers[stat] for stat in constants.STATS]  # type: ignore[literal-required]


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
    return Tavern(stat_values(row), row["win_tower"], row["win_resources"], needs_all)


def shipped_document() -> Document:
    """Return the shipped cards and taverns.

    Validation turns the tables' text into numbers, and drops the provenance column.
    """
    cards = [
        {**row, "flags": row["flags"].split()} for row in read_shipped_csv(__package__, "cards.csv")
    ]
    taverns = read_shipped_csv(__package__, "taverns.csv")
    return _DOCUMENT.validate_python({"cards": cards, "taverns": taverns})
