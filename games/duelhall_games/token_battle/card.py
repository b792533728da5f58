"""A Token Battle card, and what its ability does when it is placed."""

import zlib

import cython

from duelhall_games.token_battle import constants
from duelhall_games.token_battle.board import Board

NOBODY = cython.declare(cython.int, constants.NOBODY)
OFF_BOARD = cython.declare(cython.int, constants.OFF_BOARD)
PLAIN = cython.declare(cython.int, constants.KINDS.index("plain"))
TRAITOR = cython.declare(cython.int, constants.KINDS.index("traitor"))
BURNING = cython.declare(cython.int, constants.KINDS.index("burning"))
STRIKE = cython.declare(cython.int, constants.ABILITIES.index("strike"))
VOLLEY = cython.declare(cython.int, constants.ABILITIES.index("volley"))
PUSH = cython.declare(cython.int, constants.ABILITIES.index("push"))
VAULT = cython.declare(cython.int, constants.ABILITIES.index("vault"))
SPAWN = cython.declare(cython.int, constants.ABILITIES.index("spawn"))
INTRIGUE = cython.declare(cython.int, constants.ABILITIES.index("intrigue"))
CAPTURE = cython.declare(cython.int, constants.ABILITIES.index("capture"))
DRAIN = cython.declare(cython.int, constants.ABILITIES.index("drain"))
PURGE = cython.declare(cython.int, constants.ABILITIES.index("purge"))
IGNITE = cython.declare(cython.int, constants.ABILITIES.index("ignite"))
RUSH = cython.declare(cython.int, constants.ABILITIES.index("rush"))
STALL = cython.declare(cython.int, constants.ABILITIES.index("stall"))
NO_LIMIT = cython.declare(cython.int, constants.NO_LIMIT)
EVERY_SEAT = cython.declare(cython.int, 2**constants.SEATS.most - 1)


class Card:
    """One card: the token that it places, and its ability with the area that it covers."""

    def __init__(
        self,
        number: int,
        card_id: str,
        value: int,
        kind: str,
        ability: str,
        area: str,
        ability_number: int,
        kind_number: int,
    ) -> None:
        """`constants.ABILITY_NUMBERS` and `KIND_NUMBERS` say what the last two numbers mean."""
        self.number = number  # Its index in the pool.
        self.id = card_id
        self.id_hash = zlib.crc32(card_id.encode())  # Stands for the id in a state's key.
        self.value = value
        self.kind = constants.KINDS.index(kind)
        self.ability = constants.ABILITIES.index(ability)
        self.ability_number = ability_number
        self.kind_number = kind_number
        self.turns_given = ability_number if ability == "stall" else 1
        directions = constants.AREAS[area]
        self.area_size = len(directions)
        self.directions = [*directions, *[0] * (8 - len(directions))]

    def area(self, board: Board, cell: cython.int) -> list[str]:
        """Return the names of the cells that this card reaches from `cell`."""
        cells = [board.neighbour(cell, self.directions[index]) for index in range(self.area_size)]
        return [constants.CELLS[near] for near in cells if near != OFF_BOARD]

    def act(self, board: Board, cell: cython.int, mover: cython.int) -> cython.int:
        """Use the ability from `cell`. Return a bit for each seat that gains `turns_given`."""
        if self.ability == STALL:
            return EVERY_SEAT ^ (1 << mover)
        if self.ability == RUSH:
            return 1 << mover if self._tokens(board, cell) >= self.ability_number else 0
        damage: cython.int = 0
        if self.ability == STRIKE:
            damage = self.ability_number
        elif self.ability == VOLLEY:
            damage = self.ability_number * self._tokens_of(board, cell, mover)
        gain: cython.int = 0
        index: cython.int
        for index in range(self.area_size):
            gain += self._act_on_cell(board, cell, self.directions[index], mover, damage)
        board.shift()
        if gain:
            board.change("grow", cell, mover, self.kind, self.value + gain)
        return 0

    def _tokens(self, board: Board, cell: cython.int) -> cython.int:
        """Count all the tokens in the card's area."""
        tokens: cython.int = 0
        index: cython.int
        for index in range(self.area_size):
            near: cython.int = board.neighbour(cell, self.directions[index])
            tokens += near != OFF_BOARD and board.owners[near] != NOBODY
        return tokens

    def _tokens_of(self, board: Board, cell: cython.int, owner: cython.int) -> cython.int:
        """Count the owner's tokens in the card's area."""
        tokens: cython.int = 0
        index: cython.int
        for index in range(self.area_size):
            near: cython.int = board.neighbour(cell, self.directions[index])
            tokens += near != OFF_BOARD and board.owners[near] == owner
        return tokens

    def _act_on_cell(
        self,
        board: Board,
        cell: cython.int,
        direction: cython.int,
        mover: cython.int,
        damage: cython.int,
    ) -> cython.int:
        """Act on one cell of the area, and return the value that the placed token gains.

        Nothing here reads another cell of the area, so cell by cell is the same as all at once.
        """
        target: cython.int = board.neighbour(cell, direction)
        if target == OFF_BOARD:
            return 0
        owner: cython.int = board.owners[target]
        kind: cython.int = board.kinds[target]
        value: cython.int = board.values[target]
        number: cython.int = self.ability_number
        if owner == NOBODY:
            if self.ability == SPAWN:
                board.change("spawn", target, mover, PLAIN, number)
            elif self.ability == INTRIGUE:
                board.change("spawn", target, mover, TRAITOR, number)
        elif damage:
            board.damage(target, damage)
        elif self.ability == DRAIN and owner == mover:
            board.damage(target, number)
            return min(number, value)
        elif self.ability == PURGE and owner != mover:
            board.change("purge", target, owner, PLAIN, value + number)
        elif number != NO_LIMIT and value > number:  # The abilities below have a limit.
            return 0
        elif self.ability == PUSH:
            board.plan_shift(target, board.neighbour(target, direction))
        elif self.ability == VAULT:
            board.plan_shift(target, board.neighbour(cell, direction ^ 4))
        elif self.ability == CAPTURE and owner != mover:
            board.change("capture", target, mover, kind, value)
            return value
        elif self.ability == IGNITE and kind == PLAIN:
            board.change("ignite", target, owner, BURNING, value)
        return 0
