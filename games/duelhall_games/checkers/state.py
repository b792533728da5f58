"""The state of a checkers game: the turn, compulsory captures, and the endings."""

from functools import lru_cache

import cython

from duelhall_games.chance import Chance
from duelhall_games.checkers import constants
from duelhall_games.checkers.board import Board, path
from duelhall_games.checkers.events import events_of
from duelhall_games.checkers.fen import Setup, write_fen
from duelhall_games.errors import IllegalMove
from duelhall_games.state import State
from duelhall_games.values import Json, Result

QUIET_LIMIT = cython.declare(cython.int, constants.QUIET_LIMIT)
FIRST_CAPTURE = cython.declare(cython.int, constants.FIRST_CAPTURE)

_MASK_64 = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_FIRST_MIX = cython.declare(cython.ulonglong, 0xBF58476D1CE4E5B9)
_SECOND_MIX = cython.declare(cython.ulonglong, 0x94D049BB133111EB)

# By winner.
_CAPTURED_ALL = (Result(0, "no-pieces"), Result(1, "no-pieces"))
_BLOCKED = (Result(0, "no-moves"), Result(1, "no-moves"))
_DRAW = Result(None, "forty-moves")


def _mix(word: cython.ulonglong) -> cython.ulonglong:
    """Scramble 64 bits with the finalizer of SplitMix64."""
    word = ((word ^ (word >> 30)) * _FIRST_MIX) & _MASK_64
    word = ((word ^ (word >> 27)) * _SECOND_MIX) & _MASK_64
    return word ^ (word >> 31)


@lru_cache(4096)
def _name_of(move: int) -> str:
    return ("-" if move < FIRST_CAPTURE else "x").join(map(str, path(move)))


class CheckersState(State):
    """A board and the seat to move. `quiet_moves` counts towards the forty-move draw."""

    def __init__(
        self, setup: Setup, forced_capture: bool, turn: int = 0, quiet_moves: int = 0
    ) -> None:
        self.board = Board(setup.black, setup.white, setup.kings)
        self.to_move = setup.to_move
        self.forced_capture = forced_capture
        self.turn = turn
        self.quiet_moves = quiet_moves
        self._update_result()

    def copy(self) -> State:
        clone: CheckersState = CheckersState.__new__(CheckersState)
        clone.board = Board.__new__(Board)
        return self.copy_over(clone)

    def copy_over(self, spare: State) -> State:
        if not isinstance(spare, CheckersState):
            return self.copy()
        clone: CheckersState = spare
        clone.board.black = self.board.black
        clone.board.white = self.board.white
        clone.board.kings = self.board.kings
        clone.to_move = self.to_move
        clone.forced_capture = self.forced_capture
        clone.turn = self.turn
        clone.quiet_moves = self.quiet_moves
        clone._can_capture = self._can_capture
        clone.result = self.result
        return clone

    def key(self) -> cython.ulonglong:
        # The turn counts because the evaluator reads it. Each set of squares takes 35 bits.
        turn: cython.ulonglong = 4 * self.turn + 2 * self.forced_capture + self.to_move
        quiet_moves: cython.ulonglong = self.quiet_moves
        key: cython.ulonglong = _mix(self.board.black | turn << 35)
        key = _mix(key ^ (self.board.white | quiet_moves << 35))
        return _mix(key ^ self.board.kings) or 1

    def is_quiet(self) -> cython.bint:
        return not (self._can_capture and self.forced_capture and self.result is None)

    def moves(self) -> list[int]:
        moves: list[cython.int] = []
        if self.result is None:
            if self._can_capture:
                self.board.add_captures(moves, self.to_move)
            if not (self._can_capture and self.forced_capture):
                self.board.add_steps(moves, self.to_move)
        return moves

    def move_name(self, move: int) -> str:
        return _name_of(move)

    def play(self, move: cython.int, chance: Chance, events: list[Json] | None = None) -> None:
        kings: cython.ulonglong = self.board.kings
        must_capture: cython.bint = self._can_capture and self.forced_capture
        move_kind: cython.int = -1
        if self.result is None and not (must_capture and move < FIRST_CAPTURE):
            move_kind = self.board.make_move(self.to_move, move)
        if move_kind < 0:
            raise IllegalMove(f"move number {move} is not legal")
        if events is not None:
            events.extend(events_of(self.to_move, path(move), kings, self.board.kings))
        self.quiet_moves = self.quiet_moves + 1 if move_kind else 0
        self.to_move = 1 - self.to_move
        self.turn += 1
        self._update_result()

    def _update_result(self) -> None:
        mover: cython.int = self.to_move
        self._can_capture = self.board.targets(mover) != 0
        if not self.board.side(mover):
            self.result = _CAPTURED_ALL[1 - mover]
        elif not self.board.side(1 - mover):  # Only in a position that was set up.
            self.result = _CAPTURED_ALL[mover]
        elif not (self._can_capture or self.board.can_step(mover)):
            self.result = _BLOCKED[1 - mover]
        else:
            self.result = _DRAW if self.quiet_moves >= QUIET_LIMIT else None

    def position(self) -> Json:
        board: Board = self.board
        fen = write_fen(Setup(self.to_move, board.black, board.white, board.kings))
        return {"fen": fen, "turn": self.turn, "quiet_moves": self.quiet_moves}

    def info(self) -> Json:
        sides = (self.board.black, self.board.white)
        return {
            "men": [(side & ~self.board.kings).bit_count() for side in sides],
            "kings": [(side & self.board.kings).bit_count() for side in sides],
            "must_capture": not self.is_quiet(),
            "moves_to_draw": max(0, QUIET_LIMIT - self.quiet_moves),
        }
