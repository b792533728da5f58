"""The rules document of Token Battle: its cards and starter deck."""

import json
from importlib.resources import files
from typing import Annotated, cast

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
}

_DOCUMENT = TypeAdapter(Document)


class Pool:
    """The cards and the starter deck of a rules document. A bad one raises `BadRules`."""

    def __init__(self, rules: Json) -> None:
        document = validate(_DOCUMENT, rules, "rules", BadRules)
        rows = document["cards"]
        self.cards = {
            row["id"]: Card(row["id"], row["value"], row["kind"], row["ability"], row["area"])
            for row in rows
        }
        self.openers = [row["id"] for row in rows if row["opener"]]
        self.starter_deck = document["starter_deck"]
        if len(self.cards) < len(rows):
            raise BadRules("rules.cards: two cards have the same id")
        if len(rows) < (fewest := constants.STACKS * constants.LARGEST_STACK):
            raise BadRules(f"rules.cards: a random deck needs {fewest} cards, not {len(rows)}")
        if len(self.openers) < constants.LARGEST_STACK:
            raise BadRules(f"rules.cards: a random deck needs {constants.LARGEST_STACK} openers")


def shipped_document() -> Document:
    rows = read_shipped_csv(__package__, "cards.csv")
    cards = [{name: read(row[name]) for name, read in COLUMNS.items()} for row in rows]
    starter = json.loads(files(__package__).joinpath("starter.json").read_bytes())
    return Document(cards=cast(list[CardRow], cards), starter_deck=starter)
