"""From a move as someone wrote it to the legal move that they meant."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from duelhall_games.chance import Chance
from duelhall_games.checkers.board import path
from duelhall_games.checkers.fen import square_called
from duelhall_games.checkers.pdn.tokens import Written
from duelhall_games.checkers.state import CheckersState
from duelhall_games.checkers.terms import COLOURS, SQUARES, row_and_column
from duelhall_games.errors import BadPosition, GameError, IllegalMove

_NAME = re.compile("[a-h][1-8]|[0-9]{1,2}")

# As on a chess board, with White at the bottom.
_LETTERED = {
    f"{'abcdefgh'[column]}{8 - row}": square
    for square, (row, column) in zip(SQUARES, map(row_and_column, SQUARES), strict=True)
}

# No capture has more.
_MOST_HOPS = 9

_MOST_READINGS = 32


def renumbered(move: str, numbers: Sequence[int]) -> str:
    return _NAME.sub(lambda square: str(numbers[int(square[0]) - 1]), move)


def joined(moves: Sequence[Written]) -> Iterator[Written]:
    """Makes one move of a capture that is written hop by hop, as in `22x15 15x8`.

    The next player's move cannot begin where this one ended, so nothing else reads like that.
    """
    held = None
    for move in moves:
        text = move.text.lower()
        start, hop, rest = text.partition("x")
        if held and hop and held.text.endswith(f"x{start}") and held.text.count("x") < _MOST_HOPS:
            held = Written(f"{held.text}x{rest}", held.line)
            continue
        if held:
            yield held
        held = Written(text, move.line)
    if held:
        yield held


def moves_meant(text: str, state: CheckersState, numbers: Sequence[int]) -> list[int]:
    """Returns the legal moves that `text` can stand for, or raises `GameError` if there is none.

    There are several when a capture leaves out the squares that tell its routes apart.
    """
    squares = [_square(name, numbers) for name in _NAME.findall(text)]
    paths = {move: path(move) for move in state.moves()}
    fitting = [move for move in paths if paths[move] == squares]
    fitting = fitting or [move for move in paths if _passes(paths[move], squares)]
    if len(fitting) == 1:
        return fitting
    if fitting:
        # A king's round trip takes the same pieces either way round.
        return list({_after(state, move): move for move in reversed(fitting)}.values())[::-1]
    said = reprlib.repr(text)
    if state.result:
        raise IllegalMove(f"{said} comes after the end of the game ({state.result.reason})")
    names = [renumbered(state.move_name(move), numbers) for move in paths]
    duty = "can play" if state.is_quiet() else "must capture:"
    colour = COLOURS[state.to_move].title()
    raise IllegalMove(f"{said} is not legal; {colour} {duty} {', '.join(names)}")


class _Reading(NamedTuple):
    """One way to read a game's moves so far."""

    state: CheckersState
    moves: list[str]


def play_through(
    written: Sequence[Written], start: CheckersState, numbers: Sequence[int]
) -> tuple[CheckersState, list[str]]:
    """Returns the last state and the moves in full, or raises `BadPdn`.

    Where a capture could take several routes, each is followed until later moves rule it out.
    """
    readings, moves = [_Reading(start, [])], list(joined(written))
    for move in moves:
        following, faults = [], []
        for reading in readings:
            try:
                following += _continued(reading, moves_meant(move.text, reading.state, numbers))
            except GameError as fault:
                faults.append(str(fault))
        if not following:
            raise move.refusal(faults[0])
        readings = following
        if len(readings) > _MOST_READINGS:
            break
    if len(readings) > 1:
        turns = zip(moves, zip(*(reading.moves for reading in readings), strict=True), strict=False)
        move, routes = next((move, routes) for move, routes in turns if len(set(routes)) > 1)
        names = " or ".join(renumbered(route, numbers) for route in dict.fromkeys(routes))
        raise move.refusal(f"{reprlib.repr(move.text)} could be {names}; give every landing square")
    return readings[0]


def _continued(reading: _Reading, choices: list[int]) -> list[_Reading]:
    """Returns a reading for each choice. The first is `reading` itself, changed."""
    state, moves = reading
    copies = [_Reading(cast(CheckersState, state.copy()), list(moves)) for _ in choices[1:]]
    for one, choice in zip([reading, *copies], choices, strict=True):
        one.moves.append(one.state.move_name(choice))
        one.state.play(choice, Chance())
    return [reading, *copies]


def _square(name: str, numbers: Sequence[int]) -> int:
    if name.isdigit():
        return square_called(name, numbers)
    if name not in _LETTERED:
        raise BadPosition(f"{name} is a light square")
    return _LETTERED[name]


def _passes(landings: list[int], squares: list[int]) -> bool:
    between = iter(landings[1:-1])
    same_ends = (landings[0], landings[-1]) == (squares[0], squares[-1])
    return same_ends and all(square in between for square in squares[1:-1])


def _after(state: CheckersState, move: int) -> int:
    after = state.copy()
    after.play(move, Chance())
    return after.key()
