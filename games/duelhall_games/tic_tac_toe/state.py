"""The state of a tic-tac-toe game."""

import cython

from duelhall_games.chance import Chance
from duelhall_games.errors import IllegalMove
from duelhall_games.state import State
from duelhall_games.tic_tac_toe import constants
from duelhall_games.values import Json, Result

_LINES = list(constants.LINE_MASKS)
_FULL = cython.declare(cython.int, 0b111_111_111)
_MASK_64 = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_MIX = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)

_WINS = (Result(0, "line"), Result(1, "line"))
_DRAW = Result(None, "full-board")


class TicTacToeState(State):
    """Each player's marks as a bitboard. A move's number is the index of its cell."""

    def __init__(self, crosses: int = 0, noughts: int = 0, to_move: int = 0) -> None:
        self.crosses = crosses
        self.noughts = noughts
        self.to_move = to_move
        self.turn = (crosses | noughts).bit_count()
        self._update_result()

    def copy(self) -> State:
        return self.copy_over(TicTacToeState.__new__(TicTacToeState))

    def copy_over(self, spare: State) -> State:
        if not isinstance(spare, TicTacToeState):
            return self.copy()
        clone: TicTacToeState = spare
        clone.crosses = self.crosses
        clone.noughts = self.noughts
        clone.to_move = self.to_move
        clone.turn = self.turn
        clone.result = self.result
        return clone

    def key(self) -> cython.ulonglong:
        # Each step can be undone and keeps 0 at 0, so keys are distinct and none is 0.
        mixed: cython.ulonglong = self.crosses | self.noughts << 9 | (1 + self.to_move) << 18
        mixed = (mixed * _MIX) & _MASK_64
        return mixed ^ (mixed >> 32)

    def moves(self) -> list[int]:
        taken: cython.int = self.crosses | self.noughts if self.result is None else _FULL
        free: list[int] = []
        cell: cython.int
        for cell in range(9):
            if not taken >> cell & 1:
                free.append(cell)
        return free

    def move_name(self, move: int) -> str:
        return constants.CELLS[move]

    def play(self, move: cython.int, chance: Chance, events: list[Json] | None = None) -> None:
        if (
            self.result is not None
            or not 0 <= move < 9
            or (self.crosses | self.noughts) >> move & 1
        ):
            raise IllegalMove(f"move number {move} is not legal")
        seat: cython.int = self.to_move
        if seat == 0:
            self.crosses |= 1 << move
        else:
            self.noughts |= 1 << move
        self.to_move = 1 - seat
        self.turn += 1
        self._update_result()
        if events is not None:
            cell, mark = constants.CELLS[move], constants.MARKS[seat]
            events.append({"type": "mark", "seat": seat, "cell": cell, "mark": mark})
            if line := self.winning_line():
                events.append({"type": "line", "seat": seat, "cells": line})

    def _line_of(self, seat: cython.int) -> cython.int:
        """Return the index of the first line that `seat` has filled, or -1."""
        marks: cython.int = self.noughts if seat else self.crosses
        line: cython.int
        for line in range(8):
            if marks & _LINES[line] == _LINES[line]:
                return line
        return -1

    def _update_result(self) -> None:
        # Only a position that was set up can hold a line for the player to move.
        if self._line_of(1 - self.to_move) >= 0:
            self.result = _WINS[1 - self.to_move]
        elif self._line_of(self.to_move) >= 0:
            self.result = _WINS[self.to_move]
        else:
            self.result = _DRAW if self.crosses | self.noughts == _FULL else None

    def winning_line(self) -> list[str] | None:
        if self.result is None or self.result.winner is None:
            return None
        return list(constants.LINES[self._line_of(self.result.winner)])

    def position(self) -> Json:
        cells = {}
        for number, cell in enumerate(constants.CELLS):
            if (self.crosses | self.noughts) >> number & 1:
                cells[cell] = constants.MARKS[self.noughts >> number & 1]
        return {"cells": cells, "to_move": self.to_move}

    def info(self) -> Json:
        return {"line": self.winning_line()}
