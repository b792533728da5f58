"""Solves zero-sum matrix games, in which both players choose at once."""

from collections.abc import Sequence
from typing import NamedTuple


class MatrixSolution(NamedTuple):
    """A Nash equilibrium of a zero-sum matrix game, and its value."""

    value: float
    """What the row player wins on average, if both play their best."""

    rows: list[float]
    """The chance with which the row player should choose each row."""

    columns: list[float]
    """The chance with which the column player should choose each column."""

    saddle: tuple[int, int] | None
    """The row and column of a pure equilibrium, from 0, or None if the players must mix."""


def solve_matrix(payoffs: Sequence[Sequence[float]]) -> MatrixSolution:
    """Return the value of a zero-sum matrix game, and an optimal strategy for each player.

    `payoffs[row][column]` is what the column player pays the row player. Raises `ValueError` if the
    matrix is empty or ragged, or holds a number that is not finite.
    """
    # Slow to import, and most callers never need them.
    import highspy
    import numpy as np

    if len({len(row) for row in payoffs}) != 1 or not len(payoffs[0]):
        raise ValueError("a matrix needs rows of one length, and at least one number")
    matrix = np.array(payoffs, dtype=float)
    if not np.isfinite(matrix).all():
        raise ValueError("every payoff must be a finite number")
    height, width = matrix.shape
    row, column = int(matrix.min(axis=1).argmax()), int(matrix.max(axis=0).argmin())
    if matrix[row].min() == matrix[:, column].max():
        rows, columns = np.eye(height)[row].tolist(), np.eye(width)[column].tolist()
        return MatrixSolution(float(matrix[row, column]), rows, columns, (row, column))
    # With payoffs from 1 to 2, the row player's strategy divided by the game's value is the vector
    # of least sum that earns at least 1 against every column. The duals give the other strategy.
    scaled = 1 + (matrix - matrix.min()) / np.ptp(matrix)
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.silent()
    weights = solver.addVariables(height)
    for payoff_column in scaled.T:
        solver.addConstr(-(weights * payoff_column).sum() <= -1)
    solver.minimize(weights.sum())
    solution = solver.getSolution()
    ours, theirs = np.abs(solution.col_value), np.abs(solution.row_dual)
    ours, theirs = ours / ours.sum(), theirs / theirs.sum()
    return MatrixSolution(float(ours @ matrix @ theirs), ours.tolist(), theirs.tolist(), None)
