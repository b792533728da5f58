"""The boards of checkers and tic-tac-toe: a grid above the list of legal moves."""

import re
from abc import abstractmethod

from rich.console import RenderableType
from rich.text import Text

from duelhall_protocol.messages import State
from duelhall_terminal.boards.base import side_style
from duelhall_terminal.boards.plain import PlainBoard


class _Grid(PlainBoard):
    """A grid of squares, with those of the selected move highlighted."""

    @abstractmethod
    def _piece(self, square: str, state: State) -> tuple[str, int] | None:
        """Return the symbol and the seat of the piece on `square`, if there is one."""

    def _draw_position(self, state: State) -> RenderableType:
        highlighted, lines = re.split("[-x]", self.selected_move(state) or ""), []
        for row in self._rows(state):
            line = Text()
            for square in row:
                sign, style = str(square or ""), "dim"
                if piece := self._piece(sign, state):
                    sign, style = piece[0], side_style(piece[1], state)
                line.append(
                    sign.center(5), f"{style} reverse" if str(square) in highlighted else style
                )
            lines.append(line)
        return Text("\n").join(lines)

    def _rows(self, state: State) -> list[list[int | str | None]]:
        rows: list[list[int | str | None]] = self.guide["rows"]
        return rows


class CheckersBoard(_Grid):
    keys = f"{PlainBoard.keys} (Black) [White], K for a king."

    def _piece(self, square: str, state: State) -> tuple[str, int] | None:
        if not (piece := state["view"]["pieces"].get(square)):
            return None
        label = "K" * piece["king"] + square
        return f"[{label}]" if piece["seat"] else f"({label})", piece["seat"]

    def _rows(self, state: State) -> list[list[int | str | None]]:
        """Return the rows with the viewer's side at the bottom."""
        rows = super()._rows(state)
        return rows if state["seat"] else [row[::-1] for row in rows[::-1]]


class TicTacToeBoard(_Grid):
    def _piece(self, square: str, state: State) -> tuple[str, int] | None:
        mark = state["view"]["cells"].get(square)
        return (mark.upper(), self.guide["marks"].index(mark)) if mark else None
