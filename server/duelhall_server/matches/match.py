"""A match as a pure value: a command and a time go in, the next match and its records come out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from duelhall_games import Game, IllegalMove, Result
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import State
from duelhall_server.matches.boardless import BoardlessPlay
from duelhall_server.matches.clocks import Clocks
from duelhall_server.matches.log import ABORTED, Ending, Move, Setup
from duelhall_server.matches.play import Play


class MatchTimeouts(NamedTuple):
    restart_pause_ms: int
    absence_ms: int


class Step(NamedTuple):
    """The next match, which counts once `move` and its ending, if any, are committed."""

    match: "Match"
    move: Move | None = None


@dataclass(frozen=True)
class Match:
    play: Play | BoardlessPlay
    clocks: Clocks | None
    moves: tuple[Move, ...] = ()
    ending: Ending | None = None
    epoch: int = 0
    paused_at: int | None = None
    away_since: tuple[int | None, ...] = (None, None)
    held_at: int | None = None
    """Set while the clock stands still for a failed commit, or a player whose node has gone."""

    @classmethod
    def deal(cls, game: Game, setup: Setup) -> "Match":
        return cls.opening(Play.deal(game, setup))

    @classmethod
    def opening(cls, play: Play | BoardlessPlay) -> "Match":
        clock, seats = play.setup.clock, len(play.setup.players)
        clocks = Clocks((clock["initial_ms"],) * seats, None) if clock else None
        return cls(play, clocks, away_since=(None,) * seats)

    @property
    def setup(self) -> Setup:
        return self.play.setup

    @property
    def turn(self) -> int:
        return len(self.moves)

    @property
    def to_move(self) -> int:
        return self.play.state.to_move

    @property
    def seq(self) -> int:
        """Follows from the log, so it goes on rising after a restart, which pauses and resumes."""
        return self.turn + 2 * self.epoch - (self.paused_at is not None) + (self.ending is not None)

    def state_for(self, seat: int | None, now: int) -> State:
        from duelhall_server.matches.states import state_for

        return state_for(self, seat, now)

    def read_clocks(self, now: int) -> tuple[int, ...] | None:
        return self.clocks.read(self.to_move, now) if self.clocks else None

    def move(self, seat: int, turn: int, move: str, note: str | None, now: int) -> Step | None:
        """None for a move that has been made already."""
        if turn < self.turn and (self.moves[turn].seat, self.moves[turn].move) == (seat, move):
            return None
        self.check_turn(seat, turn)
        try:
            play = self.play.after(move)
        except IllegalMove as illegal:
            raise Refusal(Code.ILLEGAL_MOVE, str(illegal)) from None
        clock, left = self.setup.clock, self.read_clocks(now)
        clock_ms = left[seat] + clock["increment_ms"] if clock and left else None
        record = Move(turn, seat, move, clock_ms, note)
        match = self.advanced(play, record)
        return Step(match._ended(play.state.result, now) if play.state.result else match, record)

    def check_turn(self, seat: int, turn: int) -> None:
        if turn < self.turn:
            raise self._stale(turn)
        self._check_running()
        if seat != self.to_move:
            raise Refusal(Code.NOT_YOUR_TURN, "it is the other player's move; wait for a state")
        if turn > self.turn:
            raise self._stale(turn)

    def advanced(self, play: Play | BoardlessPlay, move: Move) -> "Match":
        """The next clock stands still until `started`: storing a move is on nobody's time."""
        clocks = self.clocks
        if clocks and move.clock_ms is not None:
            clocks = clocks.set(move.seat, move.clock_ms)
        moves = (*self.moves, move)
        return Match(play, clocks, moves, None, self.epoch, None, self.away_since)

    def resign(self, seat: int, now: int) -> Step:
        self._check_running()
        return Step(self._lost(seat, "resignation", now))

    def abort(self, now: int) -> Step:
        self._check_running()
        return Step(self._ended(ABORTED, now))

    def started(self, now: int) -> "Match":
        if self.ending or not self.clocks:
            return self
        clocks = self.clocks.started(now)
        return Match(self.play, clocks, self.moves, None, self.epoch, None, self.away_since)

    def held(self, now: int) -> "Match":
        """Stops the clock until the next move, or for as long as a restart would."""
        if self.ending or self.paused_at is not None:
            return self
        # Whoever is away cannot sign in without the database, and must not lose by that.
        if not self.clocks:
            away_since = tuple(None if since is None else now for since in self.away_since)
            return replace(self, away_since=away_since)
        left = self.clocks.read(self.to_move, now)
        if not left[self.to_move]:
            if self.away_since[self.to_move] is None:
                return self
            left = self.clocks.left
        return replace(self, clocks=Clocks(left, None), held_at=now)

    def excused(self, seat: int, since: int, until: int) -> "Match":
        """The time between these two does not count against `seat`'s clock, or as its absence."""
        away = self.away_since[seat]
        since = since if away is None else max(since, away)
        if self.ending or until <= since:
            return self
        if not self.clocks:
            if away is None:
                return self
            later = (*self.away_since[:seat], away + until - since, *self.away_since[seat + 1 :])
            return replace(self, away_since=later)
        if seat != self.to_move or self.clocks.since is None:
            return self
        left = self.clocks.read(seat, since)
        return replace(self, clocks=Clocks(left, max(until, self.clocks.since)))

    def unexcused(self, seat: int, now: int) -> "Match":
        """Starts `seat`'s clock, if it is waiting for the end of an excuse."""
        clocks = self.clocks
        if clocks and seat == self.to_move and clocks.since is not None and clocks.since > now:
            return replace(self, clocks=clocks.started(now))
        return self

    def paused(self, now: int) -> "Match":
        return replace(self, paused_at=now) if self.clocks else self

    def attended(self, online: list[bool], now: int) -> "Match":
        """Notes who is connected. The return of the player to move ends a pause."""
        away_since = tuple(
            None if here else now if since is None else since
            for here, since in zip(online, self.away_since, strict=True)
        )
        match = self if away_since == self.away_since else replace(self, away_since=away_since)
        return match.started(now) if self.paused_at is not None and online[self.to_move] else match

    def deadline(self, patience: MatchTimeouts) -> int | None:
        """When `expire` next has something to do."""
        if self.ending:
            return None
        if self.paused_at is not None:
            return self.paused_at + patience.restart_pause_ms
        if self.held_at is not None:
            return self.held_at + patience.restart_pause_ms
        if self.clocks:
            return self.clocks.runs_out(self.to_move)
        absences = [since for since in self.away_since if since is not None]
        return min(absences) + patience.absence_ms if absences else None

    def expire(self, patience: MatchTimeouts, now: int) -> Step | None:
        """What the passing of time alone has brought about."""
        deadline = self.deadline(patience)
        if deadline is None or now < deadline:
            return None
        if self.paused_at is not None or self.held_at is not None:
            return Step(self.started(now))
        late = self.to_move
        if not self.clocks and self.away_since[late] != deadline - patience.absence_ms:
            late = 1 - late
        return Step(self._lost(late, "timeout", now))

    def _lost(self, seat: int, reason: str, now: int) -> "Match":
        return self._ended(Result(None if self.setup.sandbox else 1 - seat, reason), now)

    def _ended(self, result: Result, now: int) -> "Match":
        """Every ending comes through here."""
        return self.closed(Ending(result, self.turn, self.read_clocks(now), self.play.checksum()))

    def closed(self, ending: Ending) -> "Match":
        clocks = Clocks(ending.clocks, None) if ending.clocks else None
        return replace(self, ending=ending, clocks=clocks, paused_at=None)

    def _check_running(self) -> None:
        if self.ending:
            message = f"this match has ended ({self.ending.result.reason}); watch it to see how"
            raise Refusal(Code.MATCH_OVER, message)

    def _stale(self, turn: int) -> Refusal:
        message = f"the match is at turn {self.turn}, not {turn}; answer the latest state"
        return Refusal(Code.STALE_TURN, message)
