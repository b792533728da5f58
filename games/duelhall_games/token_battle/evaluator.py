"""The default evaluator of Token Battle."""

from collections.abc import Mapping
from itertools import product
from typing import ClassVar

import cython

from duelhall_games.parameters import Parameter
from duelhall_games.state import Evaluator, State
from duelhall_games.token_battle import constants
from duelhall_games.token_battle.board import Board
from duelhall_games.token_battle.state import TokenBattleState

NOBODY = cython.declare(cython.int, constants.NOBODY)
OFF_BOARD = cython.declare(cython.int, constants.OFF_BOARD)
NO_LIMIT = cython.declare(cython.int, constants.NO_LIMIT)
TURN_LIMIT = cython.declare(cython.int, constants.TURN_LIMIT)
SCORE_LIMIT = cython.declare(cython.int, constants.SCORE_LIMIT)
TRAITOR = cython.declare(cython.int, constants.KINDS.index("traitor"))
BURNING = cython.declare(cython.int, constants.KINDS.index("burning"))
TURRET = cython.declare(cython.int, constants.KINDS.index("turret"))


def _sides(playing: int) -> list[int]:
    """Return the seats whose bits are set. The sandbox gets a rival, whom traitors pay."""
    return [seat for seat in range(4) if playing >> seat & 1] if playing > 1 else [0, 1]


def _weight(sides: list[int], seat: int, owner: int) -> float:
    """Return how much an asset of `owner` adds to the lead of `seat` over its mean rival."""
    if seat not in sides or owner not in sides:
        return 0
    return 1 if owner == seat else -1 / max(len(sides) - 1, 1)


# Both are indexed by a state's `playing`, and the weights then by the seat and the owner.
_SIDES = [len(_sides(playing)) for playing in range(16)]
_WEIGHTS = [
    _weight(_sides(playing), seat, owner)
    for playing, seat, owner in product(range(16), range(4), range(4))
]
_PUSH_OFF_MASKS = constants.push_off_masks()
_NEIGHBOUR_MASKS = constants.neighbour_masks()


def _token_tables(given: Mapping[str, float]) -> tuple[list[float], list[float]]:
    """Tabulate a token's worth to its owner, and the worth of each point of its value.

    The index is made of the kind, the exposure and whether the value is 1. A search looks these
    up, because branches would slow it.
    """
    flat, per_point = [], []
    for kind, exposure, is_frail in product(constants.KINDS, range(3), (0, 1)):
        # Harm to a traitor is a gain for its owner.
        at_risk = (exposure > 0) * (-1 if kind == "traitor" else 1)
        flat.append(given[kind] + at_risk * (given["exposed"] + given["frail"] * is_frail))
        per_point.append(at_risk * (given["exposed-value"] + given["edge"] * (exposure == 2)))
    return flat, per_point


class TokenBattleEvaluator(Evaluator):
    """Projects the final lead and divides it by its uncertainty, to give log-odds of winning.

    The lead is over the mean of the rivals that are still playing. Except for the first three, a
    parameter is in points for each turn that is left.
    """

    # Made by `python -m benchmarks.remake token-battle-evaluator`.
    PARAMETERS: ClassVar[Mapping[str, Parameter]] = {
        "score": Parameter(1.1, "a point of score"),
        "income": Parameter(1.15, "a point of income, in each turn that is left"),
        "income-soon": Parameter(-0.0635, "and more, in each of the next eight turns"),
        "tempo": Parameter(2.62, "having the move"),
        "extra-turn": Parameter(5.43, "an extra turn to come"),
        "frail": Parameter(-0.093, "a token of value 1 beside an empty cell"),
        "exposed": Parameter(0.0526, "a token beside an empty cell"),
        "exposed-value": Parameter(-0.128, "each point of value of such a token"),
        "edge": Parameter(-0.108, "a point of value that a push could send off the board"),
        "turret-target": Parameter(0.321, "a point of value in a turret's line, to 3 a token"),
        "turret-line": Parameter(-0.00146, "an empty cell in a turret's line"),
        "fuel": Parameter(-0.931, "a point that a burning token will lose"),
        "plain": Parameter(0.0684, "a plain token"),
        "traitor": Parameter(0.428, "a traitor"),
        "beacon": Parameter(-0.71, "a beacon"),
        "burning": Parameter(-0.445, "a burning token"),
        "turret": Parameter(1.57, "a turret"),
        "repeller": Parameter(1.12, "a repeller"),
        "shell": Parameter(0.183, "a shell"),
    }

    def __init__(self, parameters: Mapping[str, object] | None = None) -> None:
        super().__init__(parameters)
        given = self.parameters
        self._score, self._income = given["score"], given["income"]
        self._income_soon = given["income-soon"]
        self._tempo, self._extra_turn = given["tempo"], given["extra-turn"]
        self._fuel = given["fuel"]
        self._turret_target, self._turret_line = given["turret-target"], given["turret-line"]
        flat, per_point = _token_tables(given)
        self._flat = flat
        self._per_point = per_point

    def value(self, state: State, seat: cython.int) -> cython.double:
        game: TokenBattleState = state  # type: ignore[assignment]
        if not 0 <= seat < 4:
            raise IndexError(seat)
        weights: cython.int = (game.playing * 4 + seat) * 4
        gap: cython.double = 0
        score_lead: cython.double = 0
        extra_turns: cython.double = 0
        side: cython.int
        for side in range(max(game.seats, 2)):
            gap += _WEIGHTS[weights + side] * game.board.income(side)
            score_lead += _WEIGHTS[weights + side] * game.scores[side]
            extra_turns += _WEIGHTS[weights + side] * game.extra_turns[side]
        turns_left: cython.double = self._turns_left(game)
        # An advantage that takes several moves to pay is worth little when few are left.
        potential: cython.double = self._token_potential(game, weights, turns_left)
        potential = potential * turns_left / (turns_left + 4)
        potential += self._extra_turn * extra_turns
        potential += self._tempo * _WEIGHTS[weights + game.to_move]
        lead: cython.double = self._score * score_lead
        lead += (
            gap * self._income_soon * min(turns_left, 8.0)
            + (gap * self._income + potential) * turns_left
        )
        return lead / (3 + turns_left + turns_left * turns_left / 20)

    def _turns_left(self, game: TokenBattleState) -> cython.double:
        # Tokens are destroyed too, so the board fills by less than a cell a turn.
        turns_left: cython.double = min(TURN_LIMIT - game.turn, 1.4 * (36 - game.board.occupied))
        seat: cython.int
        for seat in range(max(game.seats, 2)):
            income: cython.double = game.board.income(seat) + 1.0
            turns_left = min(turns_left, (SCORE_LIMIT - game.scores[seat]) / income)
        return max(turns_left, 0.0)

    def _token_potential(
        self, game: TokenBattleState, weights: cython.int, turns_left: cython.double
    ) -> cython.double:
        """Return what the tokens add to a seat's lead, beyond their income."""
        board: Board = game.board
        empty: cython.ulonglong = board.empty
        lead: cython.double = 0
        index: cython.int
        for index in range(board.list_cells(True)):
            cell: cython.int = board.listed[index]
            kind: cython.int = board.kinds[cell]
            value: cython.int = board.values[cell]
            exposure: cython.int = _NEIGHBOUR_MASKS[cell] & empty != 0
            exposure += _PUSH_OFF_MASKS[cell] & empty != 0
            row: cython.int = (kind * 3 + exposure) * 2 + (value == 1)
            weight: cython.double = _WEIGHTS[weights + board.owners[cell]]
            lead += (self._flat[row] + self._per_point[row] * value) * weight
            if kind == BURNING:
                # It loses a point in each of its owner's turns: the mean loss over the turns left.
                burnt: cython.double = min(value, turns_left / _SIDES[game.playing])
                loss: cython.double = self._fuel * burnt * (1 - burnt / (turns_left + 1))
                lead += loss * weight
            elif kind == TURRET:
                lead += self._turret_value(board, cell) * weight
        return lead

    def _turret_value(self, board: Board, turret: cython.int) -> cython.double:
        """Return the worth of the targets and empty cells in a turret's lines of fire."""
        worth: cython.double = 0
        limit: cython.int = board.kind_numbers[turret]
        direction: cython.int
        for direction in range(0, 8, 2):
            cell: cython.int = board.neighbour(turret, direction)
            while cell != OFF_BOARD and board.owners[cell] != board.owners[turret]:
                if board.owners[cell] == NOBODY:
                    worth += self._turret_line
                elif limit != NO_LIMIT and board.values[cell] > limit:
                    break
                elif board.kinds[cell] != TRAITOR:
                    worth += self._turret_target * min(board.values[cell], 3)
                cell = board.neighbour(cell, direction)
        return worth
