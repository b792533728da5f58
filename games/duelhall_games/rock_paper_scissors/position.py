"""Positions of rock-paper-scissors as JSON. Nothing is secret, so a view is the whole position."""

from typing import Annotated

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.errors import BadPosition
from duelhall_games.rock_paper_scissors.constants import LETTERS, RECENT_ROUNDS
from duelhall_games.rock_paper_scissors.state import RockPaperScissorsState
from duelhall_games.validation import Count, validate

_Throws = Annotated[str, Field(max_length=RECENT_ROUNDS, pattern=f"^[{LETTERS}]*$")]


class View(TypedDict):
    turn: Count
    """The rounds played."""

    wins: Annotated[list[Count], Field(min_length=2, max_length=2)]

    recent: Annotated[list[_Throws], Field(min_length=2, max_length=2)]
    """Each seat's latest throws, oldest first, as the letters `r`, `p` and `s`."""


_POSITION = TypeAdapter(View)


def read_view(data: object, root_name: str = "view") -> View:
    """Return `data` if it is a well-formed view. Raises `BadPosition`."""
    view = validate(_POSITION, data, root_name, BadPosition)
    turn, (first, second) = view["turn"], view["recent"]
    if sum(view["wins"]) > turn:
        raise BadPosition(f"{root_name}.wins: {sum(view['wins'])} rounds won, of {turn} played")
    if len(first) != len(second):
        raise BadPosition(f"{root_name}.recent: both players need the same number of throws")
    if len(first) > turn:
        raise BadPosition(f"{root_name}.recent: {len(first)} throws, in {turn} rounds")
    return view


def read_position(data: object, rounds: int) -> RockPaperScissorsState:
    position = read_view(data, "position")
    if position["turn"] > rounds:
        raise BadPosition(f"position.turn: {position['turn']} rounds, and the match has {rounds}")
    return RockPaperScissorsState(rounds, position["turn"], position["wins"], position["recent"])
