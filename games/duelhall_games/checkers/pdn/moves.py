"""Resolves moves as people write them to the legal moves that they mean."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from duelhall_games.chance import Chance
from duelhall_games.checkers.board import path
from duelhall_games.checkers.constants import COLOURS, SQUARES, row_and_column
from duelhall_games.checkers.fen import parse_square
from duelhall_games.checkers.pdn.lexer import SourceText
from duelhall_games.checkers.state import CheckersState
from duelhall_games.errors import BadPosition, GameError, IllegalMove

_NAME = re.compile("[a-h][1-8]|[0-9]{1,2}")

# As on a chess board, with White at the bottom.
_LETTERED = {
    f"{'abcdefgh'[column]}{8 - row}": square
    for square, (row, column) in zip(SQUARES, map(row_and_column, SQUARES), strict=True)
}

# No capture has more.
_MAX_HOPS = 9

_MAX_LINES = 32


def renumber(move: str, numbers: Sequence[int]) -> str:
    """Return a move's name with its squares in another numbering."""
    return _NAME.sub(lambda square: str(numbers[int(square[0]) - 1]), move)


def join_hops(moves: Sequence[SourceText]) -> Iterator[SourceText]:
    """Join a capture that is written hop by hop, as in `22x15 15x8`, into one move.

    The next player's move cannot begin where this one ended, so nothing else reads like that.
    """
    pending = None
    for move in moves:
        text = move.text.lower()
        start, hop, rest = text.partition("x")
        continues = pending and hop and pending.text.endswith(f"x{start}")
        if pending and continues and pending.text.count("x") < _MAX_HOPS:
            pending = SourceText(f"{pending.text}x{rest}", pending.line)
            continue
        if pending:
            yield pending
        pending = SourceText(text, move.line)
    if pending:
        yield pending


def matching_moves(text: str, state: CheckersState, numbers: Sequence[int]) -> list[int]:
    """Return the legal moves that `text` can stand for. Raises `GameError` if there is none.

    There are several when a capture leaves out the squares that tell its routes apart.
    """
    squares = [_square(name, numbers) for name in _NAME.findall(text)]
    paths = {move: path(move) for move in state.moves()}
    fitting = [move for move in paths if paths[move] == squares]
    fitting = fitting or [move for move in paths if _fits_route(paths[move], squares)]
    if len(fitting) == 1:
        return fitting
    if fitting:
        # A king's round trip takes the same pieces either way round.
        return list({_after(state, move): move for move in reversed(fitting)}.values())[::-1]
    quoted = reprlib.repr(text)
    if state.result:
        raise IllegalMove(f"{quoted} comes after the end of the game ({state.result.reason})")
    names = [renumber(state.move_name(move), numbers) for move in paths]
    verb = "can play" if state.is_quiet() else "must capture:"
    colour = COLOURS[state.to_move].title()
    raise IllegalMove(f"{quoted} is not legal; {colour} {verb} {', '.join(names)}")


class _Line(NamedTuple):
    """One line of play that fits the written moves so far."""

    state: CheckersState
    moves: list[str]


def play_through(
    written: Sequence[SourceText], start: CheckersState, numbers: Sequence[int]
) -> tuple[CheckersState, list[str]]:
    """Play the written moves, and return the last state and the moves' full names.

    Where a capture could take several routes, each is followed until later moves rule it out.
    Raises `PdnError`.
    """
    lines, moves = [_Line(start, [])], list(join_hops(written))
    for move in moves:
        following, faults = [], []
        for line in lines:
            try:
                following += _branch(line, matching_moves(move.text, line.state, numbers))
            except GameError as fault:
                faults.append(str(fault))
        if not following:
            raise move.refusal(faults[0])
        lines = following
        if len(lines) > _MAX_LINES:
            break
    if len(lines) > 1:
        turns = zip(moves, zip(*(line.moves for line in lines), strict=True), strict=False)
        move, routes = next((move, routes) for move, routes in turns if len(set(routes)) > 1)
        names = " or ".join(renumber(route, numbers) for route in dict.fromkeys(routes))
        raise move.refusal(f"{reprlib.repr(move.text)} could be {names}; give every landing square")
    return lines[0]


def _branch(line: _Line, choices: list[int]) -> list[_Line]:
    """Return a line for each choice. The first is `line` itself, changed in place."""
    state, moves = line
    copies = [_Line(cast(CheckersState, state.copy()), list(moves)) for _ in choices[1:]]
    for one, choice in zip([line, *copies], choices, strict=True):
        one.moves.append(one.state.move_name(choice))
        one.state.play(choice, Chance())
    return [line, *copies]


def _square(name: str, numbers: Sequence[int]) -> int:
    if name.isdigit():
        return parse_square(name, numbers)
    if name not in _LETTERED:
        raise BadPosition(f"{name} is a light square")
    return _LETTERED[name]


def _fits_route(landings: list[int], squares: list[int]) -> bool:
    """Return whether a route has the written ends, and visits the other squares in order."""
    between = iter(landings[1:-1])
    same_ends = (landings[0], landings[-1]) == (squares[0], squares[-1])
    return same_ends and all(square in between for square in squares[1:-1])


def _after(state: CheckersState, move: int) -> int:
    after = state.copy()
    after.play(move, Chance())
    return after.key()
