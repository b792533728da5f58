"""One match as the database has stored it, with the requests that its players sent."""

import json

from duelhall_games.play import DEPARTURES, TIED_TIMEOUT
from tests.simulation.clock_model import TurnModel
from tests.simulation.draw_model import DrawModel
from tests.simulation.guarantees import Guarantee
from tests.simulation.reference_game import ReferenceGame

_GAMES_WITH_A_DEAL = ("arcomage", "token-battle")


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
        """The log, as turn, seat and move."""

        self.result = self.ranks = self.finish = self.last_clocks = None
        self.turns = []
        if self.clock:
            self.turns.append(
                TurnModel([self.clock["initial_ms"]] * len(seats), self.movers, began)
            )
        self.public = False
        """Whether anyone has been told its id."""

        self.sent = {}
        """When the server last took up each turn, seat and move, and each (seat, "resign")."""

        self.absences_since = began
        self.absentees = set()
        """Who has been without a connection for long enough to lose by it."""

        is_contest = row["tournament"] or not (row["ladder"] or "-open").endswith("-open")
        self.draws = DrawModel(is_allowed=not is_contest)
        self._allows_abort = row["challenge"] and self.game not in _GAMES_WITH_A_DEAL
        self._is_rated = bool(row["ladder"])
        self.abort_asked = self.is_void = False
        self.seqs = {}
        self.turns_shown = set()

    @property
    def turn(self):
        return self.reference.stages[-1].turn

    @property
    def current(self):
        return self.reference.positions[-1]

    @property
    def movers(self):
        return self.reference.stages[-1].movers

    @property
    def is_in_mid_step(self):
        return not self.result and bool(self.moves) and self.moves[-1][0] == self.turn

    @property
    def cause(self):
        names = {
            "aborted": "abort" if self.abort_asked else "a player's abort",
            "timeout": "timeout" if self.clock else "absence",
        }
        return "the rules" if self.current.result else names.get(self.result[1], self.result[1])

    def seat_of(self, name):
        return self.players.index(name) if name in self.players else None

    def mover(self, pick=0):
        """Return the name of an awaited player, or of any if the rules have ended the match."""
        seats = self.movers or range(len(self.players))
        return self.players[seats[pick % len(seats)]]

    def rival_of(self, name, pick=0):
        others = [each for each in self.players if each != name]
        return others[pick % len(others)]

    def holds(self, turn, seat, move):
        return (turn, seat, move) in self.moves

    def has_resigned(self, seat):
        if seat not in self.reference.playing:
            return (seat, "(resignation)") in [entry[1:] for entry in self.moves]
        return self.result and self.result[1] == "resignation" and self.result[0] != seat

    def awaits(self, turn, seat, move):
        is_due = not self.result and turn == self.turn and seat in self.movers
        return is_due and move in self.current.legal

    def reset_absences(self, now):
        """Restart the count of absences, as nobody can sign in without storage."""
        self.absences_since, self.absentees = now, set()

    def add_move(self, row, asked, answered, last_failure_at, commits):
        turn, seat, move = made = row["turn"], row["seat"], row["move"]
        Guarantee.ONE_RESULT.check(not self.result, self.id, "moved after its end")
        Guarantee.MOVES.check(turn == self.turn, self.id, "out of turn", made)
        if reason := DEPARTURES.get(move):
            has_cause = self._may_leave(seat, reason, row["clock_ms"])
            Guarantee.ONE_RESULT.check(has_cause, self.id, made)
        else:
            Guarantee.MOVES.check(made in self.sent, self.id, "unsent", made)
        if self.clock:
            self._check_clock(row, asked, last_failure_at, commits)
            self.turns[-1].settle(seat, row["clock_ms"], answered)
        playing = self.reference.playing
        if reason:
            self.reference.leave(seat, reason, is_tied=move == TIED_TIMEOUT)
        else:
            self.reference.play(seat, move)
        self.moves.append(made)
        self.draws.note_entry(seat, len(self.moves), playing != self.reference.playing)
        if self.clock and self.turn > turn:
            ended = self.turns[-1]
            left = [ended.settled.get(seat, ms) for seat, ms in enumerate(ended.left)]
            self.turns.append(TurnModel(left, self.movers, answered))

    def _check_clock(self, row, asked, last_failure_at, commits):
        current, left, least = self.turns[-1], row["clock_ms"], 0
        if row["move"] not in DEPARTURES:
            left -= self.clock["increment_ms"]
            # After a timeout the other clocks go on from its deadline, however late the timer was.
            has_timeout = 0 in current.settled.values()
            if current.shown_at is not None and last_failure_at < current.began and not has_timeout:
                least = current.min_charge(
                    self.sent[row["turn"], row["seat"], row["move"]], commits
                )
        current.check_charge({row["seat"]: left}, self.movers, asked, least)

    def _may_leave(self, seat, reason, clock_ms):
        if reason == "resignation":
            return (seat, "resign") in self.sent
        if self.clock:
            return reason == "timeout" and seat in self.movers and clock_ms == 0
        return reason == "timeout" and self.players[seat] in self.absentees

    def end(self, row, seats, asked):
        self.finish, self.result = row["finish"], (row["winner"], row["reason"])
        self.ranks, clocks = [seat["rank"] for seat in seats], [seat["clock_ms"] for seat in seats]
        winner, reason = self.result
        if self.current.result:
            has_cause, ranks = self.result == self.current.result, self.reference.ranks()
        elif reason == "aborted":
            askers = {seat for seat in range(len(seats)) if (seat, "abort") in self.sent}
            is_late = self.moves and (self._is_rated or len(self.reference.playing) < len(seats))
            not_moved = askers - {seat for _, seat, _ in self.moves}
            is_by_player = bool(not_moved and self._allows_abort and not is_late)
            has_cause = winner is None and (self.abort_asked or is_by_player)
            ranks = [1] * len(seats)
        elif reason == "agreement":
            has_cause = winner is None and self.draws.may_end(self.reference.playing)
            ranks = self.reference.ranks()
        else:
            gone = [seat for seat in self.reference.playing if seat != winner]
            has_cause = all(self._may_leave(seat, reason, clocks[seat]) for seat in gone)
            has_cause &= reason == "timeout" or len(gone) == 1
            ranks = self.reference.ranks(gone)
        Guarantee.ONE_RESULT.check(has_cause and row["turns"] == self.turn, self.id, self.result)
        Guarantee.ONE_RESULT.check(self.ranks == ranks, self.id, self.ranks, ranks)
        if self.clock:
            self.turns[-1].check_charge(dict(enumerate(clocks)), self.movers, asked)
            self.last_clocks = clocks
