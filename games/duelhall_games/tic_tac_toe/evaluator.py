"""The default evaluator of tic-tac-toe: the line heuristic."""

from collections.abc import Mapping
from typing import ClassVar

from duelhall_games.parameters import Parameter
from duelhall_games.state import Evaluator, State
from duelhall_games.tic_tac_toe.constants import CELLS, LINE_MASKS
from duelhall_games.tic_tac_toe.state import TicTacToeState

# By how many of our marks and of theirs a line holds. Any other line is mixed.
_KINDS = {
    (2, 0): "two_ours",
    (0, 2): "two_theirs",
    (1, 0): "one_ours",
    (0, 1): "one_theirs",
    (0, 0): "empty",
}


class LineEvaluator(Evaluator):
    """Scores a state as what the empty cells are worth to us, less their worth to the enemy."""

    LEAD: ClassVar[float] = 50

    PARAMETERS: ClassVar[Mapping[str, Parameter]] = {
        "two_ours": Parameter(40, "A line with two of our marks: a win"),
        "two_theirs": Parameter(20, "A line with two of theirs: a block"),
        "one_ours": Parameter(10, "A line with one of our marks and no other"),
        "one_theirs": Parameter(5, "A line with one of theirs and no other"),
        "empty": Parameter(1, "A line with no mark"),
        "mixed": Parameter(0, "A line with marks of both, which nobody can win"),
    }

    def cell_scores(self, state: State, seat: int) -> dict[str, float]:
        """Return each empty cell's worth to `seat`, which is the sum over the lines through it."""
        assert isinstance(state, TicTacToeState)
        ours, theirs = (state.noughts, state.crosses) if seat else (state.crosses, state.noughts)
        worth = {}
        for line in LINE_MASKS:
            marks = ((ours & line).bit_count(), (theirs & line).bit_count())
            worth[line] = self.parameters[_KINDS.get(marks, "mixed")]
        return {
            cell: sum(worth[line] for line in LINE_MASKS if line >> number & 1)
            for number, cell in enumerate(CELLS)
            if not (ours | theirs) >> number & 1
        }

    def value(self, state: State, seat: int) -> float:
        ours, theirs = self.cell_scores(state, seat), self.cell_scores(state, 1 - seat)
        return sum(ours.values()) - sum(theirs.values())
