"""Moves an OpenSpiel state along: by chance, by the seats' actions, or by a list of past ones."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from duelhall_games.chance import Chance
from duelhall_games.errors import BadPosition
from duelhall_games.spiel.library import NativeGame, NativeState

MAX_STEPS = 2000
"""A game that is not over after this many steps ends there."""

_NO_ACTION = 0  # What OpenSpiel takes for a seat that has no move in a simultaneous step.
_RESOLUTION = 2**30


class _Replayed(NamedTuple):
    game: NativeGame
    actions: list[int]
    native: NativeState
    steps: int


# A bot asks for one match's positions in turn, so a replay mostly continues a recent one.
_recent: deque[_Replayed] = deque(maxlen=16)


def draw_fraction(chance: Chance) -> float:
    """Return a random number between 0 and 1."""
    return (chance.below(_RESOLUTION) + 0.5) / _RESOLUTION


def draw_outcome(native: NativeState, chance: Chance) -> int:
    """Return an outcome of a chance node, by its probability."""
    outcomes: list[tuple[int, float]] = native.chance_outcomes()
    left = draw_fraction(chance)
    for outcome, probability in outcomes:
        left -= probability
        if left < 0:
            return outcome
    # The probabilities were rounded, and add up to a little under 1.
    return max(outcomes, key=lambda each: each[1])[0]


def legal_actions(native: NativeState) -> dict[int, list[int]]:
    """Return the legal actions of each seat that moves, in a state that is not a chance node."""
    if (seat := native.current_player()) >= 0:
        return {seat: native.legal_actions()}
    if native.is_terminal():
        return {}
    every = ((seat, native.legal_actions(seat)) for seat in range(native.num_players()))
    return {seat: actions for seat, actions in every if actions}


def apply_actions(native: NativeState, actions: dict[int, int]) -> None:
    """Apply a legal action for each seat that moves."""
    if native.is_simultaneous_node():
        native.apply_actions([actions.get(s, _NO_ACTION) for s in range(native.num_players())])
    else:
        native.apply_action(*actions.values())


def replay(game: NativeGame, actions: list[int]) -> tuple[NativeState, int]:
    """Return the state after untrusted actions, and its number of steps. Raises `BadPosition`.

    `actions` is as OpenSpiel's `history()`: it has chance's outcomes too, and in a simultaneous
    step an action for every seat.
    """
    start = _longest_start(game, actions)
    native, steps, index = start.native, start.steps, len(start.actions)
    while index < len(actions):
        if native.is_chance_node():
            if not dict(native.chance_outcomes()).get(actions[index]):
                raise BadPosition(f"position.actions[{index}] is not an outcome of chance there")
            native.apply_action(actions[index])
            index += 1
        elif native.is_terminal() or steps == MAX_STEPS:
            raise BadPosition(f"position.actions[{index}] comes after the end of the game")
        else:
            index += _replay_step(native, actions, index)
            steps += 1
    if native.is_chance_node():
        raise BadPosition("position.actions ends where an outcome of chance is due")
    if index > len(start.actions):
        _recent.append(_Replayed(game, list(actions), native.clone(), steps))
    return native, steps


def _longest_start(game: NativeGame, actions: list[int]) -> _Replayed:
    """Return a copy of the longest recent replay that `actions` continues, or else a new game."""
    fitting = [
        each
        for each in tuple(_recent)
        if each.game is game and each.actions == actions[: len(each.actions)]
    ]
    if not fitting:
        return _Replayed(game, [], game.new_initial_state(), 0)
    longest = max(fitting, key=lambda each: len(each.actions))
    return longest._replace(native=longest.native.clone())


def _replay_step(native: NativeState, actions: Sequence[int], start: int) -> int:
    """Apply the step that begins at `actions[start]`, and return how many actions it has."""
    legal = legal_actions(native)
    seats = range(native.num_players()) if native.is_simultaneous_node() else list(legal)
    if start + len(seats) > len(actions):
        raise BadPosition("position.actions ends inside a step, which has an action for each seat")
    for index, seat in enumerate(seats, start):
        if actions[index] not in legal.get(seat, [_NO_ACTION]):
            raise BadPosition(f"position.actions[{index}] is not a legal action of seat {seat}")
    apply_actions(native, {seat: actions[index] for index, seat in enumerate(seats, start)})
    return len(seats)
