import pytest

from duelhall_bots import solve_matrix


def test_a_saddle_point():
    solution = solve_matrix([[10, 2], [-10, -2], [6, -6], [2, -10]])
    assert solution == (2, [1, 0, 0, 0], [0, 1], (0, 1))


@pytest.mark.parametrize(
    ("payoffs", "value", "rows", "columns"),
    [
        ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], 0, [1 / 3] * 3, [1 / 3] * 3),
        ([[3, -1, 9], [-2, 1, 9]], 1 / 7, [3 / 7, 4 / 7], [2 / 7, 5 / 7, 0]),
    ],
)
def test_a_mixed_solution(payoffs, value, rows, columns):
    solution = solve_matrix(payoffs)
    assert solution.saddle is None and solution.value == pytest.approx(value, abs=1e-9)
    assert solution.rows + solution.columns == pytest.approx(rows + columns)


@pytest.mark.parametrize("payoffs", [[], [[]], [[1, 2], [3]], [[1, float("nan")]]])
def test_what_is_no_matrix_is_refused(payoffs):
    with pytest.raises(ValueError, match=r"one length|finite"):
        solve_matrix(payoffs)
