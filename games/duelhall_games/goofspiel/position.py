"""Goofspiel's positions as JSON. They hold no secret, so a view is the whole position."""

from typing import Annotated

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.errors import BadPosition
from duelhall_games.goofspiel.constants import CARDS, SEATS
from duelhall_games.goofspiel.state import GoofspielState
from duelhall_games.validation import Count, validate

_Card = Annotated[int, Field(ge=CARDS[0], le=CARDS[-1])]
_Cards = Annotated[list[_Card], Field(max_length=len(CARDS))]


class View(TypedDict):
    prize: _Card | None
    """The prize on offer, which is None at the end."""

    prizes: _Cards
    """The prizes to come, lowest first. Nobody knows the order in which they will come."""

    hands: Annotated[list[_Cards], Field(min_length=SEATS.least, max_length=SEATS.most)]
    points: Annotated[list[Count], Field(max_length=SEATS.most)]

    withdrawn: Annotated[list[Count], Field(max_length=SEATS.most)]
    """The seats that have left, in the order in which they went."""


_POSITION = TypeAdapter(View)


def read_position(data: object, root_name: str = "position") -> GoofspielState:
    """Return the state. Raises `BadPosition`, with a message that begins with `root_name`."""
    position = validate(_POSITION, data, root_name, BadPosition)
    if problem := first_problem(position):
        raise BadPosition(f"{root_name}.{problem}")
    return GoofspielState(**position)


def first_problem(position: View) -> str | None:
    """Name a field that does not fit the others and say why, or return None if they all fit."""
    hands, withdrawn = position["hands"], position["withdrawn"]
    if position["prize"] is None and position["prizes"]:
        return "prize: one must be on offer while there are prizes to come"
    prizes = [position["prize"], *position["prizes"]] if position["prize"] else []
    if len(set(prizes)) < len(prizes):
        return "prizes: each prize comes only once"
    if len(position["points"]) != len(hands):
        return "points: there must be one entry for each hand"
    if len(set(withdrawn) & set(range(len(hands)))) < len(withdrawn):
        return f"withdrawn: name seats from 0 to {len(hands) - 1}, each at most once"
    if len(hands) - len(withdrawn) < SEATS.least:
        return f"withdrawn: at least {SEATS.least} players must remain"
    for seat, hand in enumerate(hands):
        size = 0 if seat in withdrawn else len(prizes)
        if len(hand) != size:
            return f"hands.{seat}: {len(hand)} cards, for {size} more bids"
        if len(set(hand)) < size:
            return f"hands.{seat}: a hand holds each card only once"
    return None
