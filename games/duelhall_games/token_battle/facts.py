"""What a rule script may ask about Token Battle."""

from typing import cast

from duelhall_games.facts import Candidate, Fact, Outlook, Span, Words, for_each_side
from duelhall_games.token_battle import constants
from duelhall_games.token_battle.card import Card
from duelhall_games.token_battle.pool import Pool
from duelhall_games.token_battle.state import TokenBattleState

_CELLS = len(constants.CELLS)
_TURRET = constants.KINDS.index("turret")
_STRAIGHT = (constants.N, constants.E, constants.S, constants.W)
_KIND = Words("kind", constants.KINDS)


def facts(pool: Pool) -> dict[str, Fact]:
    def card(move: Candidate) -> Card:
        return pool.cards[move.before.once(_own_stacks)[move.move // _CELLS][0]]

    return {
        **for_each_side("score", "The points so far.", _score, Span(0)),
        **for_each_side("income", "The points that each move brings.", _income, Span(0)),
        **for_each_side("extra-turns", "Extra turns in store.", _extra_turns, Span(0)),
        **for_each_side("tokens", "Tokens of that kind.", _tokens, Span(0, _CELLS), _KIND),
        **for_each_side(
            "targets", "The shots that the side's turrets have at a foe.", _targets, Span(0)
        ),
        "turns-left": Fact(
            "The moves until the turn limit.",
            lambda it: max(0, constants.TURN_LIMIT - it.state.turn),
            Span(0, constants.TURN_LIMIT),
        ),
        "empty-cells": Fact("The cells without a token.", _empty_cells, Span(0, _CELLS)),
        "card": Fact(
            "The card that the move plays.",
            lambda it: card(it).id,
            Words("card", tuple(pool.cards)),
            "move",
        ),
        "value": Fact("The value of its token.", lambda it: card(it).value, Span(1), "move"),
        "kind": Fact(
            "The kind of its token.", lambda it: constants.KINDS[card(it).kind], _KIND, "move"
        ),
        "ability": Fact(
            "Its ability.",
            lambda it: constants.ABILITIES[card(it).ability],
            Words("ability", constants.ABILITIES),
            "move",
        ),
        "stack": Fact(
            "The stack that it comes from.",
            lambda it: it.move // _CELLS + 1,
            Span(1, constants.STACKS),
            "move",
        ),
        "cell": Fact(
            "The cell that it goes on.",
            lambda it: constants.CELLS[it.move % _CELLS],
            Words("cell", constants.CELLS),
            "move",
        ),
        "edges": Fact(
            "The edges that the cell lies on: 2 in a corner.", _edges, Span(0, 2), "move"
        ),
        "friends-around": Fact(
            "My tokens on the eight cells around it.",
            lambda it: _around(it).count(it.before.seat),
            Span(0, 8),
            "move",
        ),
        "enemies-around": Fact(
            "The tokens of my enemies there.",
            lambda it: sum(owner not in (None, it.before.seat) for owner in _around(it)),
            Span(0, 8),
            "move",
        ),
        "empty-around": Fact(
            "The empty cells there.", lambda it: _around(it).count(None), Span(0, 8), "move"
        ),
        "exposure": Fact(
            "The empty cells from which a push would send its token off the board.",
            _exposure,
            Span(0, 3),
            "move",
        ),
    }


def _state(it: Outlook) -> TokenBattleState:
    return cast(TokenBattleState, it.state)


def _own_stacks(it: Outlook) -> list[list[str]]:
    stacks: list[list[str]] = it.state.position()["stacks"][it.seat]
    return stacks


def _score(it: Outlook, seat: int) -> int:
    return _state(it).scores[seat]


def _income(it: Outlook, seat: int) -> int:
    return _state(it).board.income(seat)


def _extra_turns(it: Outlook, seat: int) -> int:
    return _state(it).extra_turns[seat]


def _tokens(it: Outlook, seat: int, kind: str) -> int:
    return _state(it).board.count(seat, constants.KINDS.index(kind))


def _empty_cells(it: Outlook) -> int:
    return list(map(_state(it).board.token, range(_CELLS))).count(None)


def _targets(it: Outlook, seat: int) -> int:
    board = _state(it).board
    if not board.count(seat, _TURRET):
        return 0
    return sum(
        _owner(it, board.first_in_line(cell, direction)) not in (None, seat)
        for cell in range(_CELLS)
        if (token := board.token(cell)) and token["kind"] == "turret" and token["owner"] == seat
        for direction in _STRAIGHT
    )


def _owner(it: Outlook, cell: int) -> int | None:
    token = None if cell == constants.OFF_BOARD else _state(it).board.token(cell)
    return token["owner"] if token else None


def _ring(move: Candidate) -> list[int]:
    """Return the next cell in each direction from the move's cell."""
    board = _state(move.before).board
    return [board.neighbour(move.move % _CELLS, direction) for direction in range(8)]


def _edges(move: Candidate) -> int:
    return _ring(move)[::2].count(constants.OFF_BOARD)


def _around(move: Candidate) -> list[int | None]:
    """Return the owner of each cell around the move's, with None for an empty one."""
    return [_owner(move.before, cell) for cell in _ring(move) if cell != constants.OFF_BOARD]


def _exposure(move: Candidate) -> int:
    ring, token = _ring(move), _state(move.after).board.token
    return sum(
        cell != constants.OFF_BOARD
        and ring[direction ^ 4] == constants.OFF_BOARD
        and token(cell) is None
        for direction, cell in enumerate(ring)
    )
