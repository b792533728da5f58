"""The rules document of Token Battle: its cards and starter deck."""

import json
from collections.abc import Mapping
from importlib.resources import files
from typing import Annotated, NotRequired, cast

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.cards import columns
from duelhall_games.errors import BadRules
from duelhall_games.package_data import read_shipped_csv
from duelhall_games.token_battle import constants
from duelhall_games.token_battle.card import Card
from duelhall_games.validation import MAX_CARDS, FailFastList, Id, Name, Positive, validate
from duelhall_games.values import Json


class CardRow(TypedDict):
    id: Id
    name: Name
    value: Positive
    kind: Annotated[str, Field(pattern=f"^({'|'.join(constants.KINDS)})$")]
    ability: Annotated[str, Field(pattern=f"^({'|'.join(constants.ABILITIES)})$")]
    area: Annotated[str, Field(pattern=f"^({'|'.join(constants.AREAS)})$")]
    opener: bool
    ability_number: NotRequired[int]
    kind_number: NotRequired[int]


class Document(TypedDict):
    """The part of the rules document that is particular to Token Battle."""

    cards: Annotated[list[CardRow], Field(max_length=MAX_CARDS)]
    starter_deck: FailFastList[FailFastList[str]]


COLUMNS: dict[str, columns.Column] = {
    "id": columns.card_id,
    "name": columns.card_name,
    "value": columns.whole_number(1),
    "kind": columns.one_of(constants.KINDS),
    "ability": columns.one_of(constants.ABILITIES),
    "area": columns.one_of(constants.AREAS),
    "opener": columns.yes_or_no,
    "ability_number": columns.OptionalColumn(columns.whole_number(0)),
    "kind_number": columns.OptionalColumn(columns.whole_number(0)),
}

_DOCUMENT = TypeAdapter(Document)


class Pool:
    """The cards and the starter deck of a rules document. A bad one raises `BadRules`."""

    def __init__(self, rules: Json) -> None:
        document = validate(_DOCUMENT, rules, "rules", BadRules)
        rows = document["cards"]
        self.cards = {row["id"]: _card(number, row) for number, row in enumerate(rows)}
        self.openers = [row["id"] for row in rows if row["opener"]]
        self.starter_deck = document["starter_deck"]
        if len(self.cards) < len(rows):
            raise BadRules("rules.cards: two cards have the same id")
        if len(rows) < (fewest := constants.STACKS * constants.LARGEST_STACK):
            raise BadRules(f"rules.cards: a random deck needs {fewest} cards, not {len(rows)}")
        if len(self.openers) < constants.LARGEST_STACK:
            raise BadRules(f"rules.cards: a random deck needs {constants.LARGEST_STACK} openers")


def ability_number(card: CardRow) -> int:
    """Return the number of a card's ability, which is the ability's default if it gives none."""
    allowed = constants.ABILITY_NUMBERS.get(card["ability"])
    return card.get("ability_number", allowed.default if allowed else 0)


def number_problem(
    number: int | None, name: str, ranges: Mapping[str, constants.NumberRange]
) -> str | None:
    """Say why the ability or kind called `name` cannot have this number, if it cannot."""
    if number is None:
        return None
    if name not in ranges:
        return f"{name!r} takes no number"
    _, low, high = ranges[name]
    return None if low <= number <= high else f"{name!r} takes a number from {low} to {high}"


def _card(number: int, row: CardRow) -> Card:
    kind, ability, kind_number = row["kind"], row["ability"], row.get("kind_number")
    if problem := number_problem(row.get("ability_number"), ability, constants.ABILITY_NUMBERS):
        raise BadRules(f"rules.cards: card {row['id']}, column ability_number: {problem}")
    if problem := number_problem(kind_number, kind, constants.KIND_NUMBERS):
        raise BadRules(f"rules.cards: card {row['id']}, column kind_number: {problem}")
    numbers = ability_number(row), kind_number or constants.NO_LIMIT
    return Card(number, row["id"], row["value"], kind, ability, row["area"], *numbers)


def shipped_document() -> Document:
    rows = read_shipped_csv(__package__, "cards.csv")
    cards = [
        {name: read(row[name]) for name, read in COLUMNS.items() if name in row} for row in rows
    ]
    starter = json.loads(files(__package__).joinpath("starter.json").read_bytes())
    return Document(cards=cast(list[CardRow], cards), starter_deck=starter)
