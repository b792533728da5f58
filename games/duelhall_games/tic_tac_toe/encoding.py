"""Tic-tac-toe's observations and actions, as docs/bot-authors/pettingzoo.md describes them."""

from collections.abc import Sequence

from duelhall_games.encoding import Encoding
from duelhall_games.tic_tac_toe.constants import CELLS, MARKS
from duelhall_games.values import Json


class TicTacToeEncoding(Encoding):
    shape = (3, 3, 2)
    actions = len(CELLS)

    def observe(
        self, view: Json, seen: Json | None, seat: int, begun: Sequence[int]
    ) -> list[float]:
        marks = (MARKS[seat], MARKS[1 - seat])
        return [view["cells"].get(cell) == mark for cell in CELLS for mark in marks]

    def actions_of(self, move: str, seat: int) -> tuple[int, ...]:
        return (CELLS.index(move),)
