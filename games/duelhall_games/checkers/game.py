"""The implementation of `Game` for checkers."""

from collections.abc import Mapping, Sequence
from importlib.resources import files

from duelhall_games.chance import Chance
from duelhall_games.checkers.constants import COLOURS, QUIET_LIMIT, SQUARES, START, row_and_column
from duelhall_games.checkers.encoding import CheckersEncoding
from duelhall_games.checkers.evaluator import CheckersEvaluator
from duelhall_games.checkers.facts import facts
from duelhall_games.checkers.position import read_position, view_of
from duelhall_games.contract import Deck, Game, Options
from duelhall_games.encoding import Encoding
from duelhall_games.facts import Fact
from duelhall_games.state import Evaluator, State
from duelhall_games.values import Json


class Checkers(Game):
    """English checkers. Nothing is hidden, and captures are compulsory by default."""

    id = "checkers"
    title = "Checkers"
    engine = 1
    opening_moves = 3  # As in tournaments.

    def guide(self) -> Json:
        each = QUIET_LIMIT // 2
        square_at = {row_and_column(square): square for square in SQUARES}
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
                "forced_capture": {
                    "true": "Captures are compulsory",
                    "false": "Captures are optional",
                }
            },
            "sides": [colour.title() for colour in COLOURS],
            "colours": list(COLOURS),
            "rows": [[square_at.get((row, column)) for column in range(8)] for row in range(8)],
        }

    def option_choices(self) -> Mapping[str, Sequence[bool]]:
        return {"forced_capture": (True, False)}

    def new_state(self, options: Options, decks: Sequence[Deck | None], chance: Chance) -> State:
        return self.from_position({"fen": START}, options)

    def from_position(self, position: object, options: Options) -> State:
        return read_position(position, bool(options["forced_capture"]))

    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        return view_of(position)

    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> State:
        return self.from_position(view, options)

    def diagram(self, position: Json) -> str:
        pieces = view_of(position)["pieces"]
        board, numbers = ([[""] * 8 for _ in range(8)] for _ in range(2))
        for square in SQUARES:
            (row, column), piece = row_and_column(square), pieces.get(str(square))
            board[row][column] = "bwBW"[piece["seat"] + 2 * piece["king"]] if piece else "."
            numbers[row][column] = str(square)
        rows = ([*left, "", "", *right] for left, right in zip(board, numbers, strict=True))
        return "\n".join("".join(cell.rjust(2) for cell in row).rstrip() for row in rows)

    def encoding(self, options: Options) -> Encoding:
        return CheckersEncoding()

    def evaluator(self) -> Evaluator:
        return CheckersEvaluator()

    def facts(self) -> Mapping[str, Fact]:
        return facts()

    def script(self) -> str:
        return files(__package__).joinpath("default.rules").read_text("utf-8")
