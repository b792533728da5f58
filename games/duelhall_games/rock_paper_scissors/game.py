"""The implementation of `Game` for rock-paper-scissors."""

from collections.abc import Mapping, Sequence
from importlib.resources import files

from duelhall_games.chance import Chance
from duelhall_games.contract import Deck, Game, Options
from duelhall_games.encoding import Encoding
from duelhall_games.facts import Fact
from duelhall_games.rock_paper_scissors.constants import LETTERS, RECENT_ROUNDS, ROUNDS, THROWS
from duelhall_games.rock_paper_scissors.encoding import RockPaperScissorsEncoding
from duelhall_games.rock_paper_scissors.evaluator import RockPaperScissorsEvaluator
from duelhall_games.rock_paper_scissors.facts import facts
from duelhall_games.rock_paper_scissors.position import read_position, read_view
from duelhall_games.rock_paper_scissors.state import RockPaperScissorsState, round_winner
from duelhall_games.state import Evaluator, State
from duelhall_games.values import Json


class RockPaperScissors(Game):
    """Rock-paper-scissors. It has no chance, and a throw is hidden only until both are made."""

    id = "rock-paper-scissors"
    title = "Rock-paper-scissors"
    engine = 1

    def guide(self) -> Json:
        return {
            "summary": "Throw at the same time, and win more rounds than your opponent.",
            "how_to_play": [
                "In each round both players choose rock, paper or scissors. "
                "Neither sees the other's throw until both have chosen.",
                "Rock beats scissors, scissors beat paper, and paper beats rock. "
                "Equal throws tie the round.",
                "Every round is played. Whoever has won more of them takes the match.",
            ],
            "endings": {
                "most-rounds": "{winner} won more rounds.",
                "equal-rounds": "Both players won the same number of rounds.",
            },
            "options": {"rounds": {str(n): str(n) for n in ROUNDS}},
            "throws": list(THROWS),
        }

    def option_choices(self) -> Mapping[str, Sequence[int]]:
        return {"rounds": ROUNDS}

    def new_state(self, options: Options, decks: Sequence[Deck | None], chance: Chance) -> State:
        return RockPaperScissorsState(int(options["rounds"]))

    def from_position(self, position: object, options: Options) -> State:
        return read_position(position, int(options["rounds"]))

    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        return position

    def remember(self, seen: Json | None, events: Sequence[Json]) -> Json:
        """Count each seat's throws over the whole match, which may be longer than `recent`."""
        before = seen["counts"] if seen else [dict.fromkeys(THROWS, 0)] * 2
        counts = [dict(each) for each in before]
        for event in events:
            for seat, throw in enumerate(event["throws"]):
                counts[seat][throw] += 1
        return {"counts": counts}

    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> State:
        return self.from_position(view, options)

    def check_view(self, view: object, seen: object) -> None:
        read_view(view)

    def broken_invariant(self, state: State) -> str | None:
        assert isinstance(state, RockPaperScissorsState)
        if {len(throws) for throws in state.recent} != {min(state.turn, RECENT_ROUNDS)}:
            return "the recent throws are not those of the latest rounds"
        rounds = zip(*(map(LETTERS.index, throws) for throws in state.recent), strict=True)
        winners = [round_winner(*throws) for throws in rounds]
        earlier_wins = [wins - winners.count(seat) for seat, wins in enumerate(state.wins)]
        if min(earlier_wins) < 0 or sum(earlier_wins) > state.turn - len(winners):
            return "the wins do not follow from the throws"
        if state.turn > state.rounds or (state.turn == state.rounds) != bool(state.result):
            return "the result does not follow from the rounds played"
        return None

    def diagram(self, position: Json) -> str:
        lines = [f"rounds played: {position['turn']}"]
        for seat, (wins, recent) in enumerate(
            zip(position["wins"], position["recent"], strict=True)
        ):
            latest = f", and last threw {' '.join(recent[-20:])}" if recent else ""
            lines.append(f"seat {seat} has won {wins:{len(str(position['turn']))}}{latest}")
        return "\n".join(lines)

    def encoding(self, options: Options) -> Encoding:
        return RockPaperScissorsEncoding(int(options["rounds"]))

    def evaluator(self) -> Evaluator:
        return RockPaperScissorsEvaluator()

    def facts(self) -> Mapping[str, Fact]:
        return facts()

    def script(self) -> str:
        return files(__package__).joinpath("default.rules").read_text("utf-8")
