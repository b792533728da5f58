"""Tic-tac-toe's implementation of `Game`."""

from collections.abc import Mapping, Sequence
from importlib.resources import files

from duelhall_games.chance import Chance
from duelhall_games.contract import Deck, Game, Options
from duelhall_games.encoding import Encoding
from duelhall_games.facts import Fact
from duelhall_games.state import Evaluator, State
from duelhall_games.tic_tac_toe.constants import CELLS, MARKS
from duelhall_games.tic_tac_toe.encoding import TicTacToeEncoding
from duelhall_games.tic_tac_toe.evaluator import LineEvaluator
from duelhall_games.tic_tac_toe.facts import facts
from duelhall_games.tic_tac_toe.position import read_position
from duelhall_games.tic_tac_toe.state import TicTacToeState
from duelhall_games.values import Json


class TicTacToe(Game):
    """Tic-tac-toe. It has no options, no chance and nothing hidden."""

    id = "tic-tac-toe"
    title = "Tic-tac-toe"
    engine = 1

    def guide(self) -> Json:
        return {
            "summary": "Be the first with three marks in a line.",
            "how_to_play": [
                "Take turns to mark an empty cell. Crosses go first.",
                "Three of your marks in a row, a column or a diagonal win. "
                "A full board without a line is a draw.",
            ],
            "endings": {
                "line": "{winner} has three in a line.",
                "full-board": "The board is full, and nobody has a line.",
            },
            "sides": ["Crosses", "Noughts"],
            "marks": list(MARKS),
            "rows": [list(CELLS[first : first + 3]) for first in (6, 3, 0)],
        }

    def new_state(self, options: Options, decks: Sequence[Deck | None], chance: Chance) -> State:
        return TicTacToeState()

    def from_position(self, position: object, options: Options) -> State:
        return read_position(position)

    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        return position

    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> State:
        return read_position(view)

    def diagram(self, position: Json) -> str:
        rows = [
            [row, *(position["cells"].get(f"{column}{row}", ".") for column in "abc")]
            for row in "321"
        ]
        return "\n".join(" ".join(row) for row in [*rows, list(" abc")])

    def encoding(self, options: Options) -> Encoding:
        return TicTacToeEncoding()

    def evaluator(self) -> Evaluator:
        return LineEvaluator()

    def facts(self) -> Mapping[str, Fact]:
        return facts()

    def script(self) -> str:
        return files(__package__).joinpath("default.rules").read_text("utf-8")
