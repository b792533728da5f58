"""What a rule script may ask about tic-tac-toe. Marks are sets of bits, as in the state."""

from typing import cast

from duelhall_games.facts import Candidate, Fact, Outlook, Span, Words, for_each_side
from duelhall_games.tic_tac_toe.constants import CELLS, LINE_MASKS
from duelhall_games.tic_tac_toe.evaluator import LineEvaluator
from duelhall_games.tic_tac_toe.state import TicTacToeState

_CELL = Words("cell", CELLS)
_OWNER = Words("owner", ("me", "enemy", "nobody"))
_BITS = [1 << number for number in range(len(CELLS))]
_PLACES = ("corner", "edge", "corner", "edge", "centre", "edge", "corner", "edge", "corner")


def facts() -> dict[str, Fact]:
    cells = Span(0, len(CELLS))
    return {
        **for_each_side(
            "threats",
            "The empty cells that would complete a line.",
            lambda it, seat: len(_threats(*_marks(it, seat))),
            cells,
        ),
        **for_each_side(
            "forks",
            "The empty cells that would make two threats.",
            lambda it, seat: len(_forks(*_marks(it, seat))),
            cells,
        ),
        "owner": Fact(
            "Who holds that cell.",
            lambda it, cell: _owner(it, CELLS.index(cell)),
            _OWNER,
            takes=(_CELL,),
        ),
        "cell": Fact("The cell that the move marks.", lambda it: it.name, _CELL, "move"),
        "place": Fact(
            "Where that lies.",
            lambda it: _PLACES[it.move],
            Words("place", ("centre", "corner", "edge")),
            "move",
        ),
        "opposite": Fact(
            "Who holds the cell across the centre from it.",
            lambda it: _owner(it.before, len(CELLS) - 1 - it.move),
            _OWNER,
            "move",
        ),
        "blocks": Fact("The enemy could have completed a line there.", _blocks, about="move"),
        "allows-fork": Fact(
            "After it the enemy can make two threats, and leave me none.",
            _allows_fork,
            about="move",
        ),
        "line-score": Fact(
            "The cell's score by the line heuristic.",
            lambda it: it.before.once(_line_scores)[it.name],
            Span(0),
            "move",
        ),
    }


def _marks(it: Outlook, seat: int) -> tuple[int, int]:
    """Return the bitboards of `seat` and of the other seat."""
    state = cast(TicTacToeState, it.state)
    return (state.noughts, state.crosses) if seat else (state.crosses, state.noughts)


def _owner(it: Outlook, cell: int) -> str:
    mine, theirs = _marks(it, it.seat)
    return "me" if mine & _BITS[cell] else "enemy" if theirs & _BITS[cell] else "nobody"


def _threats(own: int, other: int) -> set[int]:
    return {
        line & ~own for line in LINE_MASKS if (line & own).bit_count() == 2 and not line & other
    }


def _forks(own: int, other: int) -> list[int]:
    empty = [cell for cell in _BITS if not cell & (own | other)]
    return [cell for cell in empty if len(_threats(own | cell, other)) >= 2]


def _blocks(move: Candidate) -> bool:
    return _BITS[move.move] in _threats(*_marks(move.before, 1 - move.before.seat))


def _allows_fork(move: Candidate) -> bool:
    mine, theirs = _marks(move.after, move.before.seat)
    return move.after.state.result is None and any(
        not _threats(mine, theirs | cell) for cell in _forks(theirs, mine)
    )


def _line_scores(it: Outlook) -> dict[str, float]:
    return LineEvaluator().cell_scores(it.state, it.seat)
