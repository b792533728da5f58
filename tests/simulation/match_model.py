"""One match as the database has stored it, with the requests that its players sent."""

import json

from tests.simulation.clock_model import TurnModel
from tests.simulation.guarantees import Guarantee
from tests.simulation.reference_game import ReferenceGame


class MatchModel:
    def __init__(self, row, seats, game, began):
        self.id = row["id"]
        self.game = game.id
        self.seed = row["seed"]
        self.players = [seat["name"] for seat in seats]
        self.clock = row["clock"] and json.loads(row["clock"])
        decks = [seat["deck"] and json.loads(seat["deck"]) for seat in seats]
        self.reference = ReferenceGame(game, json.loads(row["options"]), decks, self.seed)
        self.moves = []
        self.result = self.finish = self.last_clocks = None
        self.turns = (
            [TurnModel([self.clock["initial_ms"]] * 2, self.to_move, began)] if self.clock else []
        )
        self.public = False
        """Whether anyone has been told its id."""

        self.sent = {}
        """When the server last took up each turn, seat and move, and each (seat, "resign")."""

        self.absences_since = began
        self.absentees = set()
        """Who has been without a connection for long enough to lose by it."""

        self.abort_asked = self.is_void = False
        self.seqs = {}

    @property
    def turn(self):
        return len(self.moves)

    @property
    def current(self):
        return self.reference.positions[-1]

    @property
    def to_move(self):
        return self.current.to_move

    @property
    def cause(self):
        names = {"aborted": "abort", "timeout": "timeout" if self.clock else "absence"}
        return "the rules" if self.current.result else names.get(self.result[1], self.result[1])

    def seat_of(self, name):
        return self.players.index(name) if name in self.players else None

    def holds(self, turn, seat, move):
        return turn < self.turn and self.moves[turn] == (seat, move)

    def awaits(self, turn, seat, move):
        is_due = not self.result and (turn, seat) == (self.turn, self.to_move)
        return is_due and move in self.current.legal

    def reset_absences(self, now):
        """Restart the count of absences, as nobody can sign in without storage."""
        self.absences_since, self.absentees = now, set()

    def add_move(self, row, asked, answered, last_failure_at, commits):
        turn, seat, move = made = row["turn"], row["seat"], row["move"]
        Guarantee.ONE_RESULT.check(not self.result, self.id, "moved after its end")
        Guarantee.MOVES.check(turn == self.turn and made in self.sent, self.id, "unsent", made)
        self.reference.play(seat, move)
        self.moves.append((seat, move))
        if self.clock:
            current, left = self.turns[-1], list(self.turns[-1].left)
            left[seat] = row["clock_ms"] - self.clock["increment_ms"]
            is_undisturbed = current.shown_at is not None and last_failure_at < current.began
            least = current.min_charge(self.sent[made], commits) if is_undisturbed else 0
            current.check_charge(left, asked, least)
            left[seat] = row["clock_ms"]
            self.turns.append(TurnModel(left, self.to_move, answered))

    def end(self, row, clocks, asked):
        self.finish, self.result = row["finish"], (row["winner"], row["reason"])
        winner, reason = self.result
        if self.current.result:
            has_cause = self.result == self.current.result
        elif reason == "resignation":
            has_cause = (1 - winner, "resign") in self.sent
        elif reason == "timeout" and self.clock:
            has_cause = 1 - winner == self.to_move and clocks[1 - winner] == 0
        elif reason == "timeout":
            has_cause = self.players[1 - winner] in self.absentees
        else:
            has_cause = self.result == (None, "aborted") and self.abort_asked
        Guarantee.ONE_RESULT.check(has_cause and row["turns"] == self.turn, self.id, self.result)
        if self.clock:
            self.turns[-1].check_charge(clocks, asked)
            self.last_clocks = clocks
