"""Pig: roll a die for as long as you dare. A game in a package of its own."""

from collections.abc import Mapping, Sequence
from typing import Any

from duelhall_games import (
    BadPosition,
    Chance,
    Deck,
    Evaluator,
    Fact,
    Game,
    IllegalMove,
    Json,
    Options,
    Result,
    Span,
    State,
)

ROLL, HOLD = 0, 1


class PigState(State):
    def __init__(self, goal: int, scores: list[int], pot: int, to_move: int, turn: int) -> None:
        self.goal, self.scores, self.pot = goal, list(scores), pot
        self.to_move, self.turn = to_move, turn
        self.result = self._outcome()

    def moves(self) -> list[int]:
        if self.result:
            return []
        return [ROLL, HOLD] if self.pot else [ROLL]

    def move_name(self, move: int) -> str:
        return "roll" if move == ROLL else "hold"

    def play(self, move: int, chance: Chance, events: list[Json] | None = None) -> None:
        if move not in self.moves():
            raise IllegalMove(f"{move} is not a legal move")
        event = self._roll(chance) if move == ROLL else self._hold()
        if events is not None:
            events.append(event)
        self.turn += 1
        self.result = self._outcome()

    def copy(self) -> "PigState":
        return PigState(self.goal, self.scores, self.pot, self.to_move, self.turn)

    def position(self) -> Json:
        scores = list(self.scores)
        return {"scores": scores, "pot": self.pot, "to_move": self.to_move, "turn": self.turn}

    def points(self, seat: int) -> int:
        return self.scores[seat] + (self.pot if seat == self.to_move else 0)

    def _roll(self, chance: Chance) -> Json:
        pips = 1 + chance.below(6)
        if pips == 1:
            self.pot, self.to_move = 0, 1 - self.to_move
        else:
            self.pot += pips
        return {"type": "roll", "pips": pips}

    def _hold(self) -> Json:
        event = {"type": "hold", "points": self.pot}
        self.scores[self.to_move] += self.pot
        self.pot, self.to_move = 0, 1 - self.to_move
        return event

    def _outcome(self) -> Result | None:
        winners = [seat for seat in (0, 1) if self.points(seat) >= self.goal]
        return Result(winners[0], "goal") if winners else None


class PointsLead(Evaluator):
    def value(self, state: State, seat: int) -> float:
        assert isinstance(state, PigState)
        return state.points(seat) - state.points(1 - seat)


class Pig(Game):
    id = "pig"
    title = "Pig"
    engine = 1

    def guide(self) -> Json:
        return {
            "summary": "Roll a die for as long as you dare.",
            "how_to_play": [
                "Each roll adds to the pot, but a 1 empties it and ends your turn.",
                "Hold to bank the pot. You win once your score and the pot reach the goal.",
            ],
            "endings": {"goal": "{winner} has reached the goal."},
        }

    def option_choices(self) -> Mapping[str, Sequence[int]]:
        return {"goal": [50, 100]}

    def new_state(self, options: Options, decks: Sequence[Deck | None], chance: Chance) -> State:
        return PigState(int(options["goal"]), [0, 0], pot=0, to_move=0, turn=0)

    def from_position(self, position: object, options: Options) -> State:
        match position:
            case {"scores": [one, two], "pot": pot, "to_move": 0 | 1 as to_move, "turn": turn}:
                if all(map(_is_count, (one, two, pot, to_move, turn))):
                    return PigState(int(options["goal"]), [one, two], pot, to_move, turn)
        raise BadPosition("position: it needs two scores, pot, to_move and turn, up to 1,000,000")

    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        return position  # Nothing is secret.

    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> State:
        return self.from_position(view, options)

    def evaluator(self) -> Evaluator:
        return PointsLead()

    def facts(self) -> Mapping[str, Fact]:
        return {"pot": Fact("The points at stake.", lambda it: it.state.pot, Span(0))}

    def script(self) -> str:
        return """
            (defrule hold-at-twenty (pot >= 20) (move == "hold") => (play))
            (defrule otherwise (move == "roll") => (play))
        """


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value <= 1_000_000
