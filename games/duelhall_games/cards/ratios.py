"""Measured win rates of cards: alone, beside each other card, and against it."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from duelhall_games.errors import BadRules
from duelhall_games.validation import FailFastList
from duelhall_protocol.validation import explain

_Ratio = Annotated[float, Field(gt=0, lt=1)]


class Ratios(BaseModel):
    """The win rates of a pool's cards, from self-play, by which decks are generated.

    The rows and columns of both tables are in the order of `cards`.
    """

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    rules: str
    """The hash of the rules under which they were measured."""

    games: int
    """The number of games that were played to measure them."""

    cards: FailFastList[str]
    beside: FailFastList[FailFastList[_Ratio]]
    """The win rate of decks that hold both cards. The diagonal is each card's own rate."""

    against: FailFastList[FailFastList[_Ratio]]
    """The win rate of decks with the row's card against decks with the column's."""

    @model_validator(mode="after")
    def _square(self) -> Self:
        sizes = {len(self.beside), len(self.against), *map(len, self.beside + self.against)}
        if sizes != {len(self.cards)}:
            raise ValueError("each table needs a row and a column for each card")
        return self

    @classmethod
    def read(cls, content: bytes) -> Self:
        """Parse the JSON of a ratios file. Raises `BadRules`."""
        try:
            return cls.model_validate_json(content)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            raise BadRules(explain(first, ["ratios", *first["loc"]])) from None

    @classmethod
    def even(cls, rules: str, cards: list[str]) -> Self:
        """Return ratios that are all a half, as they are before any game."""
        table = [[0.5] * len(cards) for _ in cards]
        return cls(rules=rules, games=0, cards=cards, beside=table, against=table)

    @cached_property
    def places(self) -> dict[str, int]:
        """The index of each card in `cards`."""
        return {card: place for place, card in enumerate(self.cards)}

    def of_cards(self) -> dict[str, float]:
        """Return each card's own win rate, by id."""
        return {card: self.beside[place][place] for card, place in self.places.items()}
