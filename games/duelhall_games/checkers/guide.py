"""The text that clients show for checkers, and the layout of its board."""

from duelhall_games.checkers import constants
from duelhall_games.values import Json


def guide() -> Json:
    each = constants.QUIET_LIMIT // 2
    square_at = {constants.row_and_column(square): square for square in constants.SQUARES}
    return {
        "summary": "Jump your opponent's pieces until they have no move left.",
        "how_to_play": [
            "Black moves first. A man steps one square diagonally forwards. "
            "On the far row it is crowned, and a king may also go backwards.",
            "Capture by jumping over a piece to the empty square behind it. "
            "Keep jumping while that piece can. Unless the match says otherwise, "
            "you must capture when you can.",
            "You win when the other player has no piece or no move. "
            f"{each} moves each without a capture or a man's move are a draw.",
        ],
        "endings": {
            "no-pieces": "{loser} has no pieces left.",
            "no-moves": "{loser} cannot move.",
            "forty-moves": f"{each} moves each went by without a capture or a man's move.",
        },
        "options": {
            "forced_capture": {"true": "Captures are compulsory", "false": "Captures are optional"}
        },
        "sides": [colour.title() for colour in constants.COLOURS],
        "colours": list(constants.COLOURS),
        "rows": [[square_at.get((row, column)) for column in range(8)] for row in range(8)],
    }
