"""Builds the events of a checkers move, hop by hop, for a client to animate."""

from collections.abc import Iterator
from itertools import pairwise

from duelhall_games.checkers.constants import SQUARES, bit, row_and_column
from duelhall_games.values import Json

_SQUARE_AT = {row_and_column(square): square for square in SQUARES}


def events_of(seat: int, path: list[int], kings_before: int, kings_after: int) -> Iterator[Json]:
    is_king = bool(kings_before & bit(path[0]))
    for start, end in pairwise(path):
        yield {"type": "hop", "seat": seat, "from": start, "to": end, "king": is_king}
        if over := _between(start, end):
            was_king = bool(kings_before & bit(over))
            yield {"type": "capture", "seat": seat, "square": over, "king": was_king}
    if kings_after & bit(path[-1]) and not is_king:
        yield {"type": "crown", "seat": seat, "square": path[-1]}


def _between(start: int, end: int) -> int | None:
    (row, column), (end_row, end_column) = row_and_column(start), row_and_column(end)
    if abs(row - end_row) == 1:
        return None
    return _SQUARE_AT[(row + end_row) // 2, (column + end_column) // 2]
