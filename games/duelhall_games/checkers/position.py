"""The positions and views of checkers as JSON."""

from functools import lru_cache
from typing import NotRequired

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.checkers.constants import SQUARES, bit
from duelhall_games.checkers.fen import read_fen
from duelhall_games.checkers.state import CheckersState
from duelhall_games.errors import BadPosition
from duelhall_games.validation import Count, validate
from duelhall_games.values import Json


class Position(TypedDict):
    fen: str
    turn: NotRequired[Count]
    quiet_moves: NotRequired[Count]


class Piece(TypedDict):
    seat: int
    king: bool


class View(TypedDict):
    fen: str
    turn: int
    quiet_moves: int
    pieces: dict[str, Piece]
    """The pieces by square, so that a client need not parse the FEN."""


_POSITION = TypeAdapter(Position)
_BITS_BY_NAME = [(str(square), bit(square)) for square in SQUARES]


def read_position(data: object, forced_capture: bool) -> CheckersState:
    position = validate(_POSITION, data, "position", BadPosition)
    try:
        setup = read_fen(position["fen"])
    except BadPosition as fault:
        raise BadPosition(f"position.fen: {fault}") from None
    turn, quiet_moves = position.get("turn", 0), position.get("quiet_moves", 0)
    return CheckersState(setup, forced_capture, turn, quiet_moves)


def view_of(position: Json) -> Json:
    pieces = {name: {"seat": seat, "king": king} for name, seat, king in _pieces(position["fen"])}
    return {**position, "pieces": pieces}


@lru_cache(1)  # The views of one position are made one after another.
def _pieces(fen: str) -> list[tuple[str, int, bool]]:
    """Return each piece's square, its seat, and whether it is a king."""
    _, black, white, kings = read_fen(fen)
    return [
        (name, seat, bool(kings & one))
        for seat, side in enumerate((black, white))
        for name, one in _BITS_BY_NAME
        if side & one
    ]
