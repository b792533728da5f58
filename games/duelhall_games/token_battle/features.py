# cython: cdivision=True
"""The inputs of a value network for Token Battle. Side 0 is the mover, and side 1 its rival.

`feature_traits` lists the inputs, and this module finds those that a state has. To tell quickly how
much a card could do, it keeps maps of the board on which each token is worth something, and sums
one of them over the card's area.
"""

from collections.abc import Sequence

import cython

from duelhall_games.features import Features, SparseVector, Traits
from duelhall_games.state import State
from duelhall_games.token_battle import constants, feature_traits
from duelhall_games.token_battle.board import Board
from duelhall_games.token_battle.card import Card
from duelhall_games.token_battle.state import TokenBattleState

NOBODY = cython.declare(cython.int, constants.NOBODY)
OFF_BOARD = cython.declare(cython.int, constants.OFF_BOARD)
NO_LIMIT = cython.declare(cython.int, constants.NO_LIMIT)
TURN_LIMIT = cython.declare(cython.int, constants.TURN_LIMIT)
SCORE_LIMIT = cython.declare(cython.int, constants.SCORE_LIMIT)
PLAIN = cython.declare(cython.int, constants.KINDS.index("plain"))
TRAITOR = cython.declare(cython.int, constants.KINDS.index("traitor"))
TURRET = cython.declare(cython.int, constants.KINDS.index("turret"))
INTRIGUE = cython.declare(cython.int, constants.ABILITIES.index("intrigue"))

FIRST_TOKEN = cython.declare(cython.int, feature_traits.FIRST_TOKEN)
FIRST_LINE = cython.declare(cython.int, feature_traits.FIRST_LINE)
FIRST_GAIN = cython.declare(cython.int, feature_traits.FIRST_GAIN)
FIRST_CARD = cython.declare(cython.int, feature_traits.FIRST_CARD)

_PUSH_OFF_MASKS = constants.push_off_masks()
_ZONES = feature_traits.zones()

# A map has rows of 8 squares and a margin all round, so that no step needs a test for the edge.
_SQUARES = [(cell // 6 + 2) * 8 + cell % 6 + 1 for cell in range(36)]
_STEPS = [8 * east + north for east, north in constants.DIRECTIONS]

# Where each map begins. The first three count a gain for side 0, and a gain for side 1 as a loss.
HARM = cython.declare(cython.int, 0)
FUEL = cython.declare(cython.int, 80)
BRINK = cython.declare(cython.int, 160)
EMPTY = cython.declare(cython.int, 240)
TAKEN = cython.declare(cython.int, 320)
SPOILS = cython.declare(cython.int, 400)  # What side 0 can capture, and then what side 1 can.
NOTHING = cython.declare(cython.int, 560)

_MAPS = {"strike": 0, "volley": 0, "ignite": 80, "push": 160, "spawn": 240, "intrigue": 240}
_MAPS |= {"rush": 320, "capture": 400}
_MAP_OF_ABILITY = [_MAPS.get(ability, 560) for ability in constants.ABILITIES]


@cython.cfunc
@cython.inline
def _total(measure: cython.int, value: cython.double) -> cython.int:
    """Return the input for a value of one of `feature_traits.TOTALS`."""
    index: cython.int = int(min(max(value + 64, 0.0), 127.0))
    return measure * 128 + index


class TokenBattleFeatures(Features):
    def __init__(self, cards: Sequence[Card]) -> None:
        """`cards` is the whole pool, in the order of the cards' numbers."""
        self._cards = list(cards)
        self._maps = [0] * 560

    def traits(self) -> list[Traits]:
        return feature_traits.all_inputs(self._cards)

    def write(self, state: State, inputs: SparseVector) -> None:
        game: TokenBattleState = state  # type: ignore[assignment]
        if game.seats != 2:
            raise ValueError("these features are for two seats")
        self._write_totals(game, inputs)
        self._write_tokens(game.board, game.to_move, inputs)
        self._write_stacks(game, 0, inputs)
        self._write_stacks(game, 1, inputs)

    def _write_totals(self, game: TokenBattleState, inputs: SparseVector) -> None:
        mover: cython.int = game.to_move
        own_income: cython.double = game.board.income(mover)
        rival_income: cython.double = game.board.income(1 - mover)
        gap: cython.double = own_income - rival_income
        lead: cython.double = game.scores[mover] - game.scores[1 - mover]
        turns: cython.double = min(
            TURN_LIMIT - game.turn,
            (SCORE_LIMIT - game.scores[mover]) / (own_income + 1),
            (SCORE_LIMIT - game.scores[1 - mover]) / (rival_income + 1),
        )
        inputs.add(_total(0, turns), 1)
        inputs.add(_total(1, 36 - game.board.occupied), 1)
        inputs.add(_total(2, gap), 1)
        inputs.add(_total(3, lead / 4), 1)
        inputs.add(_total(4, 2 * (gap + lead / (turns + 1))), 1)
        inputs.add(_total(5, game.extra_turns[mover] - game.extra_turns[1 - mover]), 1)

    def _write_tokens(self, board: Board, mover: cython.int, inputs: SparseVector) -> None:
        """Add an input for each token and for each line of a turret, and draw the maps."""
        index: cython.int
        for index in range(NOTHING):
            self._maps[index] = 0
        for index in range(36):
            self._maps[EMPTY + _SQUARES[index]] = board.owners[index] == NOBODY
        for index in range(board.list_cells(True)):
            cell: cython.int = board.listed[index]
            side: cython.int = board.owners[cell] != mover
            kind: cython.int = board.kinds[cell]
            value: cython.int = min(board.values[cell], 7)
            here: cython.int = EMPTY + _SQUARES[cell]
            straight: cython.int = self._maps[here - 8] + self._maps[here + 8]
            straight += self._maps[here - 1] + self._maps[here + 1]
            diagonal: cython.int = self._maps[here - 9] + self._maps[here + 9]
            diagonal += self._maps[here - 7] + self._maps[here + 7]
            row: cython.int = ((side * 7 + kind) * 7 + value - 1) * 4 + _ZONES[cell]
            row = (row * 3 + min(straight, 2)) * 3 + min(diagonal, 2)
            inputs.add(FIRST_TOKEN + row * 2 + (_PUSH_OFF_MASKS[cell] & board.empty != 0), 1)
            self._map_token(_SQUARES[cell], side, kind, value, _ZONES[cell])
            if kind == TURRET:
                self._write_lines(board, cell, side, inputs)

    def _map_token(
        self,
        square: cython.int,
        side: cython.int,
        kind: cython.int,
        value: cython.int,
        zone: cython.int,
    ) -> None:
        sign: cython.int = 2 * (side ^ (kind == TRAITOR)) - 1
        bounty: cython.int = 3 * (kind == TURRET)
        self._maps[HARM + square] = sign * (1 + bounty * (value == 1))
        self._maps[FUEL + square] = sign * value * (kind == PLAIN)
        self._maps[BRINK + square] = sign * (value + bounty) * (zone < 2)
        self._maps[TAKEN + square] = 1
        self._maps[SPOILS + 80 * (1 - side) + square] = (value + bounty) * (kind != TRAITOR)

    def _write_lines(
        self, board: Board, turret: cython.int, side: cython.int, inputs: SparseVector
    ) -> None:
        """Add for each line the empty cells before its first target, and the targets' value."""
        limit: cython.int = board.kind_numbers[turret]
        direction: cython.int
        for direction in range(0, 8, 2):
            empty: cython.int = 0
            targets: cython.int = 0
            cell: cython.int = board.neighbour(turret, direction)
            while cell != OFF_BOARD and board.owners[cell] != board.owners[turret]:
                if board.owners[cell] == NOBODY:
                    empty += targets == 0
                elif limit != NO_LIMIT and board.values[cell] > limit:
                    break
                elif board.kinds[cell] != TRAITOR:
                    targets += board.values[cell]
                cell = board.neighbour(cell, direction)
            inputs.add(FIRST_LINE + (side * 4 + min(empty, 3)) * 12 + min(targets, 11), 1)

    def _write_stacks(self, game: TokenBattleState, side: cython.int, inputs: SparseVector) -> None:
        """Add each stack's first cards, what each top card could gain, and the best of that."""
        first_stack: cython.int = 4 * (game.to_move ^ side)
        best: cython.int = 0
        stack: cython.int
        for stack in range(first_stack, first_stack + 4):
            cards: tuple[Card, ...] = game._stacks[stack]
            if not cards:
                continue
            size: cython.int = min(max(len(cards), 2), 4) - 2
            depth: cython.int
            for depth in range(min(len(cards), 3)):
                card: Card = cards[game._tops[stack] + depth - len(cards)]
                inputs.add(FIRST_CARD + ((card.number * 2 + side) * 3 + depth) * 3 + size, 1)
            top: Card = cards[game._tops[stack]]
            gain: cython.int = self._best_gain(top, side)
            inputs.add(FIRST_GAIN + (side * 13 + top.ability) * 16 + min(max(gain + 3, 0), 15), 1)
            if top.ability == INTRIGUE:
                gain = 0
            best = max(best, gain + (-top.value if top.kind == TRAITOR else top.value))
        inputs.add(_total(6 + side, best), 1)

    def _best_gain(self, card: Card, side: cython.int) -> cython.int:
        """Return the highest sum of its ability's map that a card can cover from an empty cell."""
        start: cython.Py_ssize_t = _MAP_OF_ABILITY[card.ability]
        if start == NOTHING:
            return 0
        sign: cython.short = 1
        if card.ability == INTRIGUE or (side == 1 and start < EMPTY):
            sign = -1
        elif side == 1 and start == SPOILS:
            start += 80
        # The loops over all 48 squares have no branch, so the compiler does 8 squares at a time.
        sums = [0] * 48
        square: cython.Py_ssize_t
        index: cython.int
        for index in range(8):
            if index == card.area_size:
                break
            shifted: cython.Py_ssize_t = start + 16 + _STEPS[card.directions[index]]
            for square in range(48):
                sums[square] += self._maps[shifted + square]
        best: cython.short = 0
        for square in range(48):
            raised: cython.short = (sign * sums[square] + 100) * self._maps[256 + square]
            best = max(best, raised)
        return best - 100
