"""The Token Battle board, and what tokens do on it: earn, take damage, shift, burn, fire, repel."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from duelhall_games.token_battle import constants
from duelhall_games.values import Json

NOBODY = cython.declare(cython.int, constants.NOBODY)
OFF_BOARD = cython.declare(cython.int, constants.OFF_BOARD)
PLAIN = cython.declare(cython.int, constants.KINDS.index("plain"))
TRAITOR = cython.declare(cython.int, constants.KINDS.index("traitor"))
BEACON = cython.declare(cython.int, constants.KINDS.index("beacon"))
BURNING = cython.declare(cython.int, constants.KINDS.index("burning"))
TURRET = cython.declare(cython.int, constants.KINDS.index("turret"))
REPELLER = cython.declare(cython.int, constants.KINDS.index("repeller"))
SHELL = cython.declare(cython.int, constants.KINDS.index("shell"))
NO_LIMIT = cython.declare(cython.int, constants.NO_LIMIT)
ONE = cython.declare(cython.ulonglong, 1)

_CELLS = cython.declare(tuple, constants.CELLS)
_KINDS = cython.declare(tuple, constants.KINDS)
_NEIGHBOURS = constants.neighbours()


@cython.cfunc
@cython.inline
def _checked_index(index: cython.int, size: cython.int) -> cython.int:
    """Return the index if it is in range. Cython does not check indexes into C arrays."""
    if not 0 <= index < size:
        raise IndexError(index)
    return index


class Board:
    """The owner, kind and value of the token on each of the 36 cells, with running totals.

    Only `place` and `clear` write a cell, so the totals always agree with the cells.
    """

    if TYPE_CHECKING:
        events: list[Json] | None  # The events of the move in progress, if they are wanted.

    def __init__(self) -> None:
        self.owners = [NOBODY] * 36
        self.kinds = [PLAIN] * 36
        self.values = [0] * 36
        self.kind_numbers = [NO_LIMIT] * 36  # See `constants.KIND_NUMBERS`.
        self.occupied = 0
        self.empty = 2**36 - 1  # A bit for each empty cell.
        self._token_counts = [0] * 28  # Tokens by owner and kind.
        self._beacon_bonus = [0] * 36  # Beacons around each cell.
        # All traitors pay every seat, and each is deducted again from its owner's entry.
        self._incomes = [0] * 4
        self._traitor_income = 0
        # Scratch space of a simultaneous step, all zero between steps.
        self._hits = [0] * 36
        self._claims = [0] * 36
        self._origins = [0] * 36
        self._destinations = [0] * 36
        self._planned_shifts = 0
        self.listed = [0] * 36
        self.events = None

    def copy(self) -> Board:
        # Compiled, the arrays are part of the object and start at zero.
        clone: Board = Board.__new__(Board) if cython.compiled else Board()
        clone.copy_from(self)
        return clone

    def copy_from(self, other: Board) -> None:
        self.owners[:] = other.owners
        self.kinds[:] = other.kinds
        self.values[:] = other.values
        self.kind_numbers[:] = other.kind_numbers
        self.occupied = other.occupied
        self.empty = other.empty
        self._token_counts[:] = other._token_counts
        self._beacon_bonus[:] = other._beacon_bonus
        self._incomes[:] = other._incomes
        self._traitor_income = other._traitor_income

    def token(self, cell: cython.int) -> Json | None:
        """Return the token on a cell as JSON, or None if the cell is empty."""
        if self.owners[_checked_index(cell, 36)] == NOBODY:
            return None
        kind = _KINDS[self.kinds[cell]]
        token: Json = {"owner": self.owners[cell], "value": self.values[cell], "kind": kind}
        if self.kind_numbers[cell] != NO_LIMIT:
            token["kind_number"] = self.kind_numbers[cell]
        return token

    def tokens(self) -> Json:
        """Return every token as JSON, by the name of its cell."""
        tokens: Json = {}
        cell: cython.int
        for cell in range(36):
            if self.owners[cell] != NOBODY:
                tokens[_CELLS[cell]] = self.token(cell)
        return tokens

    def list_cells(self, taken: cython.bint) -> cython.int:
        """Write the taken or the empty cells into `listed`, and return how many there are.

        The loop has no branch, because a processor cannot predict which cells are taken.
        """
        wanted: cython.ulonglong = ~self.empty if taken else self.empty
        count: cython.longlong = 0
        cell: cython.int
        for cell in range(36):
            self.listed[count] = cell
            count += wanted & 1
            wanted >>= 1
        return count

    def neighbour(self, cell: cython.int, direction: cython.int) -> cython.int:
        """Return the next cell in `direction`, or OFF_BOARD."""
        return _NEIGHBOURS[_checked_index(cell * 8 + direction, 288)]

    def first_in_line(self, cell: cython.int, direction: cython.int) -> cython.int:
        """Return the token that a turret on `cell` aims at in `direction`, or OFF_BOARD.

        That is the nearest one, unless its value is above the turret's limit.
        """
        limit: cython.int = self.kind_numbers[_checked_index(cell, 36)]
        cell = self.neighbour(cell, direction)
        while cell != OFF_BOARD and self.owners[cell] == NOBODY:
            cell = self.neighbour(cell, direction)
        if cell != OFF_BOARD and limit != NO_LIMIT and self.values[cell] > limit:
            return OFF_BOARD
        return cell

    def count(self, owner: cython.int, kind: cython.int) -> cython.int:
        return self._token_counts[_checked_index(kind * 4 + owner, 28)]

    def income(self, seat: cython.int) -> cython.int:
        return self._incomes[_checked_index(seat, 4)] + self._traitor_income

    def _update_totals(self, cell: cython.int, sign: cython.int) -> None:
        """Add the token on `cell` to the running totals or, with a sign of -1, remove it."""
        self.occupied += sign
        self.empty ^= ONE << cell
        self._token_counts[self.kinds[cell] * 4 + self.owners[cell]] += sign
        self._add_income(cell, sign * (self.values[cell] + self._beacon_bonus[cell]))
        direction: cython.int
        if self.kinds[cell] == BEACON:
            for direction in range(8):
                near: cython.int = self.neighbour(cell, direction)
                if near != OFF_BOARD:
                    self._beacon_bonus[near] += sign
                    if self.owners[near] != NOBODY:
                        self._add_income(near, sign)

    def _add_income(self, cell: cython.int, amount: cython.int) -> None:
        """Raise the income of whoever the token on `cell` pays."""
        if self.kinds[cell] == TRAITOR:
            self._traitor_income += amount
            amount = -amount
        self._incomes[self.owners[cell]] += amount

    def put(self, cell: cython.int, owner: cython.int, kind: cython.int, value: cython.int) -> None:
        """Write a cell. A token that keeps its kind keeps its kind's number."""
        keeps_kind: cython.bint = self.kinds[_checked_index(cell, 36)] == kind
        self.place(cell, owner, kind, value, self.kind_numbers[cell] if keeps_kind else NO_LIMIT)

    def place(
        self,
        cell: cython.int,
        owner: cython.int,
        kind: cython.int,
        value: cython.int,
        kind_number: cython.int,
    ) -> None:
        """Put a new token on a cell."""
        self.clear(cell)
        self.kind_numbers[cell] = kind_number
        self.owners[cell], self.kinds[cell] = _checked_index(owner, 4), _checked_index(kind, 7)
        self.values[cell] = value
        self._update_totals(cell, 1)

    def clear(self, cell: cython.int) -> None:
        if self.owners[_checked_index(cell, 36)] != NOBODY:
            self._update_totals(cell, -1)
            self.owners[cell] = NOBODY
            self.kinds[cell] = PLAIN
            self.values[cell] = 0
            self.kind_numbers[cell] = NO_LIMIT

    def change(
        self, cause: str, cell: cython.int, owner: cython.int, kind: cython.int, value: cython.int
    ) -> None:
        """Put a token on a cell, and record that as an event of type `cause`."""
        self.put(cell, owner, kind, value)
        if self.events is not None:
            self.events.append({"type": cause, "cell": _CELLS[cell], "token": self.token(cell)})

    def damage(self, cell: cython.int, amount: cython.int) -> None:
        if self.values[_checked_index(cell, 36)] > amount:
            self.put(cell, self.owners[cell], self.kinds[cell], self.values[cell] - amount)
        elif self.kinds[cell] == SHELL:
            self.put(cell, self.owners[cell], PLAIN, 1)
        else:
            self.clear(cell)
        if self.events is not None:
            name = _CELLS[cell]
            self.events.append(
                {"type": "damage", "cell": name, "amount": amount, "token": self.token(cell)}
            )

    def plan_shift(self, cell: cython.int, destination: cython.int) -> None:
        """Queue a token's move to `destination`, to be made by the next `shift`."""
        self._origins[_checked_index(self._planned_shifts, 36)] = cell
        self._destinations[self._planned_shifts] = destination
        self._planned_shifts += 1
        if destination != OFF_BOARD:
            # A token that stands there now blocks, even if it is about to leave.
            taken: cython.bint = self.owners[_checked_index(destination, 36)] != NOBODY
            self._claims[destination] += 1 + taken

    def shift(self) -> None:
        """Make all the planned shifts at once. One to an occupied or contested cell is blocked."""
        index: cython.int
        for index in range(self._planned_shifts):
            cell: cython.int = self._origins[index]
            destination: cython.int = self._destinations[index]
            if destination == OFF_BOARD:
                self.clear(cell)
            elif self._claims[destination] == 1:
                self.put(destination, self.owners[cell], self.kinds[cell], self.values[cell])
                self.kind_numbers[destination] = self.kind_numbers[cell]
                self.clear(cell)
            else:
                self._report_move("blocked", cell, destination)
                continue
            self._report_move("shift", cell, destination)
        for index in range(self._planned_shifts):
            if self._destinations[index] != OFF_BOARD:
                self._claims[self._destinations[index]] = 0
        self._planned_shifts = 0

    def burn_and_fire(self, mover: cython.int) -> None:
        """Apply the damage of the mover's burning tokens and turrets, all at once."""
        if self.count(mover, BURNING) + self.count(mover, TURRET) == 0:
            return
        cell: cython.int
        direction: cython.int
        for cell in range(36):
            if self.kinds[cell] == BURNING and self.owners[cell] == mover:
                self._hits[cell] += 1
                if self.events is not None:
                    self.events.append({"type": "burn", "cell": _CELLS[cell]})
            elif self.kinds[cell] == TURRET and self.owners[cell] == mover:
                for direction in range(0, 8, 2):
                    target: cython.int = self.first_in_line(cell, direction)
                    if target != OFF_BOARD and self.owners[target] != mover:
                        self._hits[target] += 1
                        self._report_move("shot", cell, target)
        for cell in range(36):
            if self._hits[cell]:
                self.damage(cell, self._hits[cell])
                self._hits[cell] = 0

    def repel(self, mover: cython.int) -> None:
        """Let the mover's repellers push adjacent enemy tokens one cell away, all at once."""
        if self.count(mover, REPELLER) == 0:
            return
        cell: cython.int
        direction: cython.int
        for cell in range(36):
            if self.kinds[cell] == REPELLER and self.owners[cell] == mover:
                for direction in range(0, 8, 2):
                    near: cython.int = self.neighbour(cell, direction)
                    if near != OFF_BOARD and self._can_shove(cell, near):
                        # A token beside one repeller keeps 1 + its way out, and beside more, -1.
                        self._hits[near] = -1 if self._hits[near] else 1 + direction
        for cell in range(36):
            if self._hits[cell]:
                direction, self._hits[cell] = self._hits[cell] - 1, 0
                if direction >= 0:
                    self._report_move("repel", self.neighbour(cell, direction ^ 4), cell)
                    self.plan_shift(cell, self.neighbour(cell, direction))
        self.shift()

    def _can_shove(self, repeller: cython.int, cell: cython.int) -> cython.bint:
        """Return whether `cell` holds an enemy of the repeller that is within its limit."""
        limit: cython.int = self.kind_numbers[repeller]
        is_enemy: cython.bint = NOBODY != self.owners[cell] != self.owners[repeller]
        return is_enemy and (limit == NO_LIMIT or self.values[cell] <= limit)

    def _report_move(self, kind: str, origin: cython.int, destination: cython.int) -> None:
        if self.events is not None:
            to = None if destination == OFF_BOARD else _CELLS[destination]
            self.events.append({"type": kind, "from": _CELLS[origin], "to": to})
