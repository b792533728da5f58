"""The constants and the geometry of checkers.

Squares have their usual numbers, 1 to 32, from the top left of a diagram with Black at the top.
"""

from collections.abc import Iterable

COLOURS = ("black", "white")
"""The colour of each seat."""

SQUARES = range(1, 33)

START = "B:W21-32:B1-12"

FIRST_CAPTURE = 128
"""The lowest move number of a capture. `board` describes the numbering."""

QUIET_LIMIT = 80
"""The moves in a row without a capture or a man's move that draw the game: 40 each."""


def row_and_column(square: int) -> tuple[int, int]:
    """Return a square's row and column, both from 0 to 7."""
    row, place = divmod(square - 1, 4)
    return row, 2 * place + 1 - row % 2


def bit(square: int) -> int:
    """Return the bitboard that holds only this square.

    One bit is left out after every two rows. A diagonal step is then a shift by 4 or 5 from any
    square, and a step over the edge lands on no square.
    """
    return 1 << (square - 1 + (square - 1) // 8)


def bits(squares: Iterable[int]) -> int:
    return sum(map(bit, squares))


_BITS = {square: bit(square) for square in SQUARES}


def squares_in(pieces: int) -> list[int]:
    return [square for square, one in _BITS.items() if pieces & one]
