"""The observations and actions of checkers, as docs/bot-authors/pettingzoo.md describes them.

Each player sees the board as Black does. An action is one hop, as whole captures are too many.
"""

import itertools
import re
from collections.abc import Sequence

from duelhall_games.checkers.constants import QUIET_LIMIT, row_and_column
from duelhall_games.encoding import Encoding
from duelhall_games.values import Json

# In rows and columns: forwards first, and towards column 0 first.
_DIRECTIONS = ((1, -1), (1, 1), (-1, -1), (-1, 1))

# Own men and kings, the enemy's, the piece in mid-jump, the quiet moves, and whose move it is.
_PLANES = 7
_JUMPING = 4


class CheckersEncoding(Encoding):
    shape = (8, 8, _PLANES)
    actions = 32 * len(_DIRECTIONS)

    def observe(
        self, view: Json, seen: Json | None, seat: int, begun: Sequence[int]
    ) -> list[float]:
        pieces = {
            row_and_column(_oriented(int(square), seat)): 2 * (piece["seat"] != seat)
            + piece["king"]
            for square, piece in view["pieces"].items()
        }
        jumper = None
        for hop in begun:
            (row, column), (down, across) = row_and_column(hop // 4 + 1), _DIRECTIONS[hop % 4]
            jumper = (row + 2 * down, column + 2 * across)
            pieces[jumper] = pieces.pop((row, column))
            del pieces[row + down, column + across]
        to_move = view["fen"][0] == "BW"[seat]
        planes = [0, 0, 0, 0, 0, min(1, view["quiet_moves"] / QUIET_LIMIT), to_move] * 64
        for (row, column), plane in [*pieces.items(), *([(jumper, _JUMPING)] if jumper else [])]:
            planes[(8 * row + column) * _PLANES + plane] = 1
        return planes

    def actions_of(self, move: str, seat: int) -> tuple[int, ...]:
        squares = [_oriented(int(square), seat) for square in re.split("[-x]", move)]
        return tuple(itertools.starmap(_hop, itertools.pairwise(squares)))


def _oriented(square: int, seat: int) -> int:
    return 33 - square if seat else square


def _hop(start: int, end: int) -> int:
    (row, column), (to_row, to_column) = row_and_column(start), row_and_column(end)
    return 4 * (start - 1) + 2 * (to_row < row) + (to_column > column)
