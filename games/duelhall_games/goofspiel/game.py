"""Goofspiel's implementation of `Game`."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import cast

from duelhall_games.chance import Chance
from duelhall_games.contract import Deck, Game, Options
from duelhall_games.encoding import Encoding
from duelhall_games.facts import Fact
from duelhall_games.goofspiel.constants import CARDS, SEATS
from duelhall_games.goofspiel.encoding import GoofspielEncoding
from duelhall_games.goofspiel.evaluator import GoofspielEvaluator
from duelhall_games.goofspiel.facts import facts
from duelhall_games.goofspiel.position import View, first_problem, read_position
from duelhall_games.goofspiel.state import GoofspielState
from duelhall_games.state import Evaluator, State
from duelhall_games.values import Json


class Goofspiel(Game):
    """Goofspiel. Every hand is public; the order of the prizes and the bids of a round are not."""

    id = "goofspiel"
    title = "Goofspiel"
    engine = 1
    seats = SEATS

    def guide(self) -> Json:
        return {
            "summary": "Bid in secret for thirteen prizes, and finish with the most points.",
            "how_to_play": [
                "Each player holds the cards 1 to 13. The prizes, also 1 to 13, "
                "are turned up one at a time in a shuffled order.",
                "For each prize all players bid one card at the same time. "
                "A card is spent whether or not it wins.",
                "The single highest bid takes the prize, and scores its value. "
                "If the highest bid is tied, the prize is discarded.",
                "After the last prize, the players are ranked by their points.",
            ],
            "endings": {
                "most-points": "{winner} took the most points.",
                "equal-points": "The highest score is shared.",
            },
            "values": list(CARDS),
        }

    def new_state(self, options: Options, decks: Sequence[Deck | None], chance: Chance) -> State:
        self.check_seats(len(decks))
        return GoofspielState.deal(len(decks), chance)

    def from_position(self, position: object, options: Options) -> State:
        return read_position(position)

    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        return position

    def remember(self, seen: Json | None, events: Sequence[Json]) -> Json:
        """Keep each round's prize, bids and winner."""
        rounds = [
            {key: event[key] for key in ("prize", "bids", "winner")}
            for event in events
            if event["type"] == "round"
        ]
        return {"rounds": [*(seen["rounds"] if seen else ()), *rounds]}

    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> State:
        return read_position(view, "view")

    def check_view(self, view: object, seen: object) -> None:
        read_position(view, "view")

    def broken_invariant(self, state: State) -> str | None:
        assert isinstance(state, GoofspielState)
        if problem := first_problem(cast("View", state.position())):
            return problem
        prizes = [state.prize, *state.prizes] if state.prize else []
        if min(state.points) < 0 or sum(state.points) + sum(prizes) > sum(CARDS):
            return "the points are not those of the prizes that have gone"
        if state.turn + len(prizes) != len(CARDS) or bool(prizes) == bool(state.result):
            return "the turn or the result does not follow from the prizes"
        return None

    def diagram(self, position: Json) -> str:
        lines = [f"prize {position['prize'] or 'none'}", _row("to come", position["prizes"])]
        for seat, (hand, points) in enumerate(
            zip(position["hands"], position["points"], strict=True)
        ):
            note = ", has left" if seat in position["withdrawn"] else ""
            lines.append(f"{_row(f'seat {seat}', hand)}   score {points}{note}")
        return "\n".join(lines)

    def encoding(self, options: Options) -> Encoding:
        return GoofspielEncoding()

    def evaluator(self) -> Evaluator:
        return GoofspielEvaluator()

    def facts(self) -> Mapping[str, Fact]:
        return facts()

    def script(self) -> str:
        return files(__package__).joinpath("default.rules").read_text("utf-8")


def _row(label: str, cards: Sequence[int]) -> str:
    return label.ljust(7) + "".join(f"{card if card in cards else '.':>3}" for card in CARDS)
