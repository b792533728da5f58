"""Reads and writes FEN, such as `B:W21-32:B1-11,K15`: the side to move, and the pieces."""

import re
import reprlib
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from duelhall_games.checkers.constants import SQUARES, bit, bits, squares_in
from duelhall_games.errors import BadPosition

MAX_FEN_LENGTH = 1000

_SIDES = ("B", "W")
_PIECES = re.compile(r"(K?)([0-9]+)(?:-([0-9]+))?")


class Setup(NamedTuple):
    """The seat to move, and the pieces as bitboards."""

    to_move: int
    black: int
    white: int
    kings: int


def read_fen(fen: str, numbers: Sequence[int] = SQUARES) -> Setup:
    """Parse a FEN whose squares are numbered by `numbers`. Raises `BadPosition`."""
    if len(fen) > MAX_FEN_LENGTH:
        raise BadPosition(f"a FEN has at most {MAX_FEN_LENGTH} characters")
    mover, *lists = (part.strip() for part in fen.upper().strip().removesuffix(".").split(":"))
    if mover not in _SIDES:
        raise BadPosition(f"a FEN begins with the side to move, B or W, not {reprlib.repr(mover)}")
    if sorted(part[:1] for part in lists) != list(_SIDES):
        raise BadPosition("a FEN has one list of pieces for W and one for B, as in B:W21-32:B1-12")
    sides, kings = [0, 0], 0
    for part in lists:
        seat, entries = _SIDES.index(part[0]), part[1:].removesuffix(",")
        for entry in entries.split(",") if entries else ():
            is_king, pieces = _read_entry(entry.strip(), numbers)
            if twice := (sides[0] | sides[1]) & pieces:
                raise BadPosition(f"square {numbers[squares_in(twice)[0] - 1]} is listed twice")
            sides[seat] |= pieces
            kings |= pieces if is_king else 0
    return Setup(_SIDES.index(mover), sides[0], sides[1], kings)


@lru_cache(256)
def _read_entry(entry: str, numbers: Sequence[int]) -> tuple[bool, int]:
    """Return whether an entry such as `K5` or `1-12` names kings, and its squares as a bitboard."""
    if not (found := _PIECES.fullmatch(entry)):
        raise BadPosition(f"{reprlib.repr(entry)} is not a piece such as 5, K5 or 1-12")
    first, last = (parse_square(text, numbers) for text in (found[2], found[3] or found[2]))
    if first > last:
        raise BadPosition(f"the range {reprlib.repr(entry)} runs backwards")
    return bool(found[1]), bits(range(first, last + 1))


def parse_square(digits: str, numbers: Sequence[int]) -> int:
    """Return the standard number of the square that has these digits in `numbers`."""
    if len(digits) > 2 or int(digits) not in numbers:
        known = "squares are 1 to 32" if numbers == SQUARES else "dark squares are 1, 3, ... 62"
        raise BadPosition(f"there is no square {digits[:12]}: the {known}")
    return numbers.index(int(digits)) + 1


def write_fen(setup: Setup, numbers: Sequence[int] = SQUARES) -> str:
    to_move, black, white, kings = setup
    entries = _entries(numbers)

    def listed(pieces: int) -> str:
        return ",".join(
            [king if kings & one else man for one, man, king in entries if pieces & one]
        )

    return f"{_SIDES[to_move]}:W{listed(white)}:B{listed(black)}"


@cache
def _entries(numbers: Sequence[int]) -> list[tuple[int, str, str]]:
    """Return each square's bit, with how a FEN lists a man and a king on it."""
    return [(bit(square), f"{number}", f"K{number}") for square, number in enumerate(numbers, 1)]
