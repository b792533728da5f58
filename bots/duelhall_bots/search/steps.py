"""Who takes part in a step of a game, and what each of them may do."""

import itertools
import math
from typing import NamedTuple, cast

from duelhall_games import Chance, SimultaneousState, State


class Seating(NamedTuple):
    """How many seats a match has, and which of them are out. A state need not know either."""

    size: int = 2
    out: frozenset[int] = frozenset()

    @property
    def playing(self) -> list[int]:
        return [seat for seat in range(self.size) if seat not in self.out]


TWO_SEATS = Seating()


def is_simultaneous(state: State) -> bool:
    """Return whether several seats move at once in the state's next step."""
    return len(state.movers()) > 1


def moves_of(state: State, seat: int) -> list[int]:
    """Return the legal moves of one of the state's movers."""
    return state.moves_for(seat) if isinstance(state, SimultaneousState) else state.moves()


def expected_moves(state: State, seat: int, seating: Seating, chance: Chance) -> list[int]:
    """Return the moves that a mover may make. For one that is out, that is its stand-in's move."""
    moves = moves_of(state, seat)
    if seat not in seating.out:
        return moves
    name = state.stand_in_move(seat, chance)
    return [move for move in moves if state.move_name(move) == name]


def rival_replies(
    state: State, seat: int, seating: Seating, chance: Chance, limit: int
) -> list[dict[int, int]]:
    """Return the ways in which the other movers can move, each by seat, in random order.

    If there are more than `limit`, that many are drawn at random.
    """
    rivals = [mover for mover in state.movers() if mover != seat]
    choices = [expected_moves(state, rival, seating, chance) for rival in rivals]
    if math.prod(map(len, choices)) <= limit:
        replies = list(itertools.product(*choices))
        chance.shuffle(replies)
    else:
        replies = [tuple(each[chance.below(len(each))] for each in choices) for _ in range(limit)]
    return [dict(zip(rivals, reply, strict=True)) for reply in replies]


def after_step(state: State, moves: dict[int, int], chance: Chance) -> State:
    """Return a copy of the state after a simultaneous step, given each mover's move."""
    after = cast(SimultaneousState, state.copy())
    after.play_step([moves[seat] for seat in state.movers()], chance)
    return after
