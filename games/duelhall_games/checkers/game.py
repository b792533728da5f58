"""The implementation of `Game` for checkers."""

from collections.abc import Mapping, Sequence
from importlib.resources import files

from duelhall_games.chance import Chance
from duelhall_games.checkers import constants
from duelhall_games.checkers.diagram import diagram
from duelhall_games.checkers.encoding import CheckersEncoding
from duelhall_games.checkers.evaluator import CheckersEvaluator
from duelhall_games.checkers.facts import facts
from duelhall_games.checkers.guide import guide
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
        return guide()

    def option_choices(self) -> Mapping[str, Sequence[bool]]:
        return {"forced_capture": (True, False)}

    def new_state(self, options: Options, decks: Sequence[Deck | None], chance: Chance) -> State:
        return self.from_position({"fen": constants.START}, options)

    def from_position(self, position: object, options: Options) -> State:
        return read_position(position, bool(options["forced_capture"]))

    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        return view_of(position)

    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> State:
        return self.from_position(view, options)

    def diagram(self, position: Json) -> str:
        return diagram(position)

    def encoding(self, options: Options) -> Encoding:
        return CheckersEncoding()

    def evaluator(self) -> Evaluator:
        return CheckersEvaluator()

    def facts(self) -> Mapping[str, Fact]:
        return facts()

    def script(self) -> str:
        return files(__package__).joinpath("default.rules").read_text("utf-8")
