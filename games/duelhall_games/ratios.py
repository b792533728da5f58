"""How often each card wins: alone, beside each other card, and against it."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from duelhall_games.checking import Several
from duelhall_games.errors import BadRules
from duelhall_protocol.validation import explain

_Ratio = Annotated[float, Field(gt=0, lt=1)]


class Ratios(BaseModel):
    """Rows and columns are in the order of `cards`."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    rules: str
    """The hash of the rules under which they were measured."""

    games: int
    cards: Several[str]
    beside: Several[Several[_Ratio]]
    """With both cards in one deck. The diagonal is each card's own ratio."""

    against: Several[Several[_Ratio]]
    """The row's, with the column's in the other deck."""

    @model_validator(mode="after")
    def _square(self) -> Self:
        sizes = {len(self.beside), len(self.against), *map(len, self.beside + self.against)}
        if sizes != {len(self.cards)}:
            raise ValueError("each table needs a row and a column for each card")
        return self

    @classmethod
    def read(cls, content: bytes) -> Self:
        try:
            return cls.model_validate_json(content)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            raise BadRules(explain(first, ["ratios", *first["loc"]])) from None

    @classmethod
    def even(cls, rules: str, cards: list[str]) -> Self:
        """Before any game."""
        table = [[0.5] * len(cards) for _ in cards]
        return cls(rules=rules, games=0, cards=cards, beside=table, against=table)

    @cached_property
    def places(self) -> dict[str, int]:
        return {card: place for place, card in enumerate(self.cards)}

    def of_cards(self) -> dict[str, float]:
        return {card: self.beside[place][place] for card, place in self.places.items()}
