"""Tic-tac-toe's positions as JSON. Nothing is secret, so a view is the whole position."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.errors import BadPosition
from duelhall_games.tic_tac_toe.constants import CELLS, MARKS
from duelhall_games.tic_tac_toe.state import TicTacToeState
from duelhall_games.validation import Seat, validate

Cell = Literal["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"]


class View(TypedDict):
    cells: Annotated[dict[Cell, Literal["x", "o"]], Field(fail_fast=True)]
    """Empty cells are left out."""

    to_move: Seat


_POSITION = TypeAdapter(View)


def read_position(data: object) -> TicTacToeState:
    position = validate(_POSITION, data, "position", BadPosition)
    crosses, noughts = (
        sum(1 << CELLS.index(cell) for cell, held in position["cells"].items() if held == mark)
        for mark in MARKS
    )
    return TicTacToeState(crosses, noughts, position["to_move"])
