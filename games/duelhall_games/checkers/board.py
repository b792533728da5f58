"""The checkers board as bitboards (see `constants.bit`), and move generation.

Directions 0 and 1 go down the diagram, which is Black's way, and 2 and 3 go up.

A move's number has its first square less one in the low five bits, and above them two bits for the
direction of each hop, first hop lowest. A capture has a 1 above those, and so is 128 or more. The
longest capture that fits on the board takes 9 pieces, and 24 bits.
"""

import cython

from duelhall_games.checkers import constants

_BIT = [constants.bit(square) for square in constants.SQUARES]
_CROWNING_ROW = [constants.bits(range(29, 33)), constants.bits(range(1, 5))]
_ALL = cython.declare(cython.ulonglong, constants.bits(constants.SQUARES))

# From a bit to its square less one: the powers of two that we use all differ modulo 37.
_square_indexes = {constants.bit(square) % 37: square - 1 for square in constants.SQUARES}
_SQUARE_INDEX = [_square_indexes.get(rest, 0) for rest in range(37)]

_FIRST_CAPTURE = cython.declare(cython.int, constants.FIRST_CAPTURE)


def _step(squares: cython.ulonglong, direction: cython.int) -> cython.ulonglong:
    """Shift a bitboard one step. The caller must mask off the bits that are not squares."""
    return squares << (4 + direction) if direction < 2 else squares >> (2 + direction)


def path(move: int) -> list[int]:
    """Return the first square of a legal move, followed by each square that it lands on."""
    at, hops, landed = constants.bit(move % 32 + 1), move >> 5, []
    if move < _FIRST_CAPTURE:
        landed.append(_step(at, hops))
    while hops >= 4:
        at = _step(_step(at, hops & 3), hops & 3)
        landed.append(at)
        hops >>= 2
    return [move % 32 + 1, *(_square_indexes[one % 37] + 1 for one in landed)]


class Board:
    """Three bitboards: Black's pieces, White's pieces, and the kings of both."""

    def __init__(self, black: int, white: int, kings: int) -> None:
        self.black = black
        self.white = white
        self.kings = kings

    def side(self, seat: cython.int) -> cython.ulonglong:
        return self.white if seat else self.black

    def _movers(self, seat: cython.int, direction: cython.int) -> cython.ulonglong:
        """Return the seat's pieces that may move in this direction."""
        return self.side(seat) if direction >> 1 == seat else self.side(seat) & self.kings

    def _empty(self) -> cython.ulonglong:
        return _ALL ^ (self.black | self.white)

    def targets(self, seat: cython.int) -> cython.ulonglong:
        """Return the enemy pieces that `seat` could jump with a first hop."""
        found: cython.ulonglong = 0
        direction: cython.int
        for direction in range(4):
            reached: cython.ulonglong = _step(self._movers(seat, direction), direction)
            found |= reached & _step(self._empty(), direction ^ 2)
        return found & self.side(1 - seat)

    def can_step(self, seat: cython.int) -> cython.bint:
        reached: cython.ulonglong = 0
        direction: cython.int
        for direction in range(4):
            reached |= _step(self._movers(seat, direction), direction)
        return reached & self._empty() != 0

    def add_steps(self, moves: list[cython.int], seat: cython.int) -> None:
        """Append the seat's non-capturing moves, those that crown a man first."""
        first: cython.Py_ssize_t = len(moves)
        direction: cython.int
        for direction in range(4):
            free: cython.ulonglong = _step(self._empty(), direction ^ 2)
            free &= self._movers(seat, direction)
            while free:
                start: cython.ulonglong = free & ~(free - 1)
                free ^= start
                move: cython.int = _SQUARE_INDEX[start % 37] | direction << 5
                if _step(start & ~self.kings, direction) & _CROWNING_ROW[seat]:
                    moves.insert(first, move)
                else:
                    moves.append(move)

    def add_captures(self, moves: list[cython.int], seat: cython.int) -> None:
        """Append the seat's captures, each continued for as long as it can jump."""
        enemies: cython.ulonglong = self.side(1 - seat)
        jumpers: cython.ulonglong = 0
        direction: cython.int
        for direction in range(4):
            over: cython.ulonglong = _step(self._empty(), direction ^ 2) & enemies
            jumpers |= _step(over, direction ^ 2) & self._movers(seat, direction)
        while jumpers:
            start: cython.ulonglong = jumpers & ~(jumpers - 1)
            jumpers ^= start
            self._add_jumps(moves, seat, _SQUARE_INDEX[start % 37], 0, start, enemies)

    def _add_jumps(
        self,
        moves: list[cython.int],
        seat: cython.int,
        move: cython.int,
        hops: cython.int,
        at: cython.ulonglong,
        enemies: cython.ulonglong,
    ) -> None:
        """Append every way to finish `move`, which has reached `at` with `enemies` uncaptured."""
        finished: cython.bint = True
        direction: cython.int
        for direction in range(4):
            if self._can_hop(seat, _BIT[move & 31], at, enemies, direction):
                finished = False
                over: cython.ulonglong = _step(at, direction)
                longer: cython.int = move | direction << (5 + 2 * hops)
                self._add_jumps(
                    moves, seat, longer, hops + 1, _step(over, direction), enemies ^ over
                )
        if finished:
            moves.append(move | 1 << (5 + 2 * hops))

    def _can_hop(
        self,
        seat: cython.int,
        start: cython.ulonglong,
        at: cython.ulonglong,
        enemies: cython.ulonglong,
        direction: cython.int,
    ) -> cython.bint:
        # A man is crowned only when its move is over, so on the far row it has to stop.
        over: cython.ulonglong = _step(at, direction) & enemies
        landing: cython.ulonglong = _step(over, direction) & (self._empty() | start)
        return landing != 0 and self._movers(seat, direction) & start != 0

    def make_move(self, seat: cython.int, move: cython.int) -> cython.int:
        """Make the move. Return 1 for a king's step, 0 for another move, and -1 if illegal."""
        start: cython.ulonglong = _BIT[move & 31]
        at: cython.ulonglong = start
        enemies: cython.ulonglong = self.side(1 - seat)
        hops: cython.int = move >> 5
        if hops < 0:
            return -1
        if hops < 4:
            at = _step(start & self._movers(seat, hops), hops) & self._empty()
            if not at:
                return -1
        else:
            while hops >= 4:
                if not self._can_hop(seat, start, at, enemies, hops & 3):
                    return -1
                enemies ^= _step(at, hops & 3)
                at = _step(_step(at, hops & 3), hops & 3)
                hops >>= 2
            direction: cython.int
            for direction in range(4):
                if hops != 1 or self._can_hop(seat, start, at, enemies, direction):
                    return -1
        was_king: cython.bint = self.kings & start != 0
        own: cython.ulonglong = self.side(seat) ^ start | at
        self.black, self.white = (enemies, own) if seat else (own, enemies)
        self.kings &= (own | enemies) & ~start
        self.kings |= at if was_king else at & _CROWNING_ROW[seat]
        return 1 if was_king and move < _FIRST_CAPTURE else 0
