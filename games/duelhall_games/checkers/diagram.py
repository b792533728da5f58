"""A position of checkers in plain text, beside the numbers of its squares."""

from duelhall_games.checkers.constants import SQUARES, row_and_column
from duelhall_games.checkers.position import view_of
from duelhall_games.values import Json


def diagram(position: Json) -> str:
    pieces = view_of(position)["pieces"]
    board, numbers = ([[""] * 8 for _ in range(8)] for _ in range(2))
    for square in SQUARES:
        (row, column), piece = row_and_column(square), pieces.get(str(square))
        board[row][column] = "bwBW"[piece["seat"] + 2 * piece["king"]] if piece else "."
        numbers[row][column] = str(square)
    rows = ([*left, "", "", *right] for left, right in zip(board, numbers, strict=True))
    return "\n".join("".join(cell.rjust(2) for cell in row).rstrip() for row in rows)
