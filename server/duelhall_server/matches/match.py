"""One match as a pure value: given a command and the time, it returns the next match.

In a move's path this comes after `handler.py`. `Match.move` checks the turn, has
`duelhall_games/play.py` apply the move, and charges the clock. `Match.states` then builds the
messages. Both return to the handler, which passes the move to `db/writer.py`.
"""

import json
from dataclasses import dataclass, replace
from typing import NamedTuple
from zlib import crc32

import msgpack

from duelhall_games import Game, IllegalMove, Result
from duelhall_games.play import Play
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import MatchHeader, State
from duelhall_server.matches.boardless import BoardlessPlay
from duelhall_server.matches.clocks import Clocks
from duelhall_server.matches.log import ABORTED, Ending, Move, Setup


class MatchTimeouts(NamedTuple):
    """The settings of the same names."""

    restart_pause_ms: int
    absence_ms: int


class Step(NamedTuple):
    """The next match. It takes effect once `move` and the match's ending, if any, are committed."""

    match: "Match"
    move: Move | None = None


@dataclass(frozen=True, slots=True)
class Match:
    """A game with its players, clocks and result. `clocks.py` explains pauses, holds and grace."""

    setup: Setup
    play: Play | BoardlessPlay
    clocks: Clocks | None
    away_since: tuple[int | None, ...]
    """For each seat, since when its player has had no connection."""

    crc: int = 0
    """The CRC of the first position and of the events of every move since."""

    cards_played: frozenset[tuple[int, str]] = frozenset()
    """Pairs of a seat and a card that it has played."""

    moves: tuple[Move, ...] = ()
    epoch: int = 0
    ending: Ending | None = None
    restart_paused_at: int | None = None
    clock_held_at: int | None = None

    @classmethod
    def deal(cls, game: Game, setup: Setup) -> "Match":
        """Return a new match, with its clocks stopped."""
        decks = [player.deck for player in setup.players]
        play = Play.deal(game, setup.options, decks, bytes.fromhex(setup.seed))
        return cls.from_play(setup, play)

    @classmethod
    def from_play(cls, setup: Setup, play: Play | BoardlessPlay) -> "Match":
        seats = len(setup.players)
        clocks = Clocks((setup.clock["initial_ms"],) * seats, None) if setup.clock else None
        return cls(setup, play, clocks, (None,) * seats, _position_crc(play, 0))

    @property
    def turn(self) -> int:
        return len(self.moves)

    @property
    def to_move(self) -> int:
        return self.play.state.to_move

    @property
    def seq(self) -> int:
        """The number by which clients order states. It is derived, so it survives a restart."""
        # Each epoch has two states of its own: the restart pause, and the end of it.
        is_paused, has_ended = self.restart_paused_at is not None, self.ending is not None
        return self.turn + 2 * self.epoch - is_paused + has_ended

    def read_clocks(self, now: int) -> tuple[int, ...] | None:
        return self.clocks.read(self.to_move, now) if self.clocks else None

    def checksum(self) -> str | None:
        """Return a digest of the game so far, to tell whether another engine plays it the same."""
        return f"{_position_crc(self.play, self.crc):08x}" if isinstance(self.play, Play) else None

    # Commands

    def move(self, seat: int, turn: int, move: str, note: str | None, now: int) -> Step | None:
        """Return the step that makes a move, or None for a retry of one that has been made."""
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
        match = self.with_move(play, record)
        return Step(match._ended(play.state.result, now) if play.state.result else match, record)

    def check_turn(self, seat: int, turn: int) -> None:
        """Refuse unless the match is running and waits for `seat` to move at `turn`."""
        if turn >= self.turn:
            self._check_running()
            if seat != self.to_move:
                raise Refusal(Code.NOT_YOUR_TURN, "it is the other player's move; wait for a state")
        if turn != self.turn:
            message = f"the match is at turn {self.turn}, not {turn}; answer the latest state"
            raise Refusal(Code.STALE_TURN, message)

    def with_move(self, play: Play | BoardlessPlay, move: Move) -> "Match":
        """Return the match after `move`, which led to `play`. This starts the commit gap."""
        clocks, crc, cards = self.clocks, self.crc, self.cards_played
        if clocks and move.clock_ms is not None:
            clocks = clocks.stopped_at(move.seat, move.clock_ms)
        if isinstance(play, Play) and play.last:
            events = play.last["events"]
            crc = crc32(msgpack.packb(events), crc)
            if card := play.game.card_played(events):
                cards |= {(move.seat, card)}
        moves = (*self.moves, move)
        return Match(self.setup, play, clocks, self.away_since, crc, cards, moves, self.epoch)

    def resign(self, seat: int, now: int) -> Step:
        self._check_running()
        return Step(self._lost_by(seat, "resignation", now))

    def abort(self, now: int) -> Step:
        self._check_running()
        return Step(self._ended(ABORTED, now))

    def deadline(self, timeouts: MatchTimeouts) -> int | None:
        """Return when `expire` next has something to do, if ever."""
        if self.ending:
            return None
        if self.restart_paused_at is not None:
            return self.restart_paused_at + timeouts.restart_pause_ms
        if self.clock_held_at is not None:
            return self.clock_held_at + timeouts.restart_pause_ms
        if self.clocks:
            return self.clocks.deadline(self.to_move)
        absences = [since for since in self.away_since if since is not None]
        return min(absences) + timeouts.absence_ms if absences else None

    def expire(self, timeouts: MatchTimeouts, now: int) -> Step | None:
        """Return the step that is due by `now`: the end of a pause or a hold, or a loss on time.

        A hosted seat never loses on time. Its runner would have resigned for a slow bot, so the
        runner has failed, and the match is aborted.
        """
        deadline = self.deadline(timeouts)
        if deadline is None or now < deadline:
            return None
        if self.restart_paused_at is not None or self.clock_held_at is not None:
            return Step(self.with_clock_started(now))
        loser = self.to_move
        if not self.clocks and self.away_since[loser] != deadline - timeouts.absence_ms:
            loser = 1 - loser
        if self.setup.players[loser].is_hosted:
            return Step(self._ended(ABORTED, now, is_runner_fault=True))
        return Step(self._lost_by(loser, "timeout", now))

    def with_ending(self, ending: Ending) -> "Match":
        clocks = Clocks(ending.clocks, None) if ending.clocks else None
        return replace(self, ending=ending, clocks=clocks, restart_paused_at=None)

    def _lost_by(self, seat: int, reason: str, now: int) -> "Match":
        return self._ended(Result(None if self.setup.sandbox else 1 - seat, reason), now)

    def _ended(self, result: Result, now: int, *, is_runner_fault: bool = False) -> "Match":
        clocks, checksum = self.read_clocks(now), self.checksum()
        return self.with_ending(
            Ending(result, self.turn, clocks, checksum, is_runner_fault=is_runner_fault)
        )

    def _check_running(self) -> None:
        if self.ending:
            message = f"this match has ended ({self.ending.result.reason}); watch it to see how"
            raise Refusal(Code.MATCH_OVER, message)

    # Starting and stopping the clock

    def with_clock_started(self, now: int) -> "Match":
        """Start the clock of the seat to move. This ends a commit gap, a pause or a hold."""
        if self.ending or not self.clocks:
            return self
        # Positional arguments, because `replace` is slow and this runs on every move.
        return Match(
            self.setup,
            self.play,
            self.clocks.started(now),
            self.away_since,
            self.crc,
            self.cards_played,
            self.moves,
            self.epoch,
        )

    def with_restart_pause(self, now: int) -> "Match":
        return replace(self, restart_paused_at=now) if self.clocks else self

    def with_clock_held(self, now: int) -> "Match":
        """Start or renew a hold, unless the player to move is connected and already out of time."""
        if self.ending or self.restart_paused_at is not None:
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
        return replace(self, clocks=Clocks(left, None), clock_held_at=now)

    def with_grace_period(self, seat: int, since: int, until: int) -> "Match":
        """Leave the time from `since` to `until` off `seat`'s clock, or out of its absence."""
        away = self.away_since[seat]
        since = since if away is None else max(since, away)
        if self.ending or until <= since:
            return self
        if not self.clocks:
            if away is None:
                return self
            later = (*self.away_since[:seat], away + until - since, *self.away_since[seat + 1 :])
            return replace(self, away_since=later)
        if seat != self.to_move or self.clocks.running_since is None:
            return self
        left = self.clocks.read(seat, since)
        return replace(self, clocks=Clocks(left, max(until, self.clocks.running_since)))

    def without_grace_period(self, seat: int, now: int) -> "Match":
        """Start `seat`'s clock, if it is waiting for the end of a grace period."""
        clocks = self.clocks
        if clocks and seat == self.to_move and clocks.running_since is not None:
            return replace(self, clocks=clocks.started(min(now, clocks.running_since)))
        return self

    def with_presence(self, online: list[bool], now: int) -> "Match":
        """Record which seats are connected. The player to move ends a restart pause by it."""
        away_since = tuple(
            None if is_online else now if since is None else since
            for is_online, since in zip(online, self.away_since, strict=True)
        )
        match = self if away_since == self.away_since else replace(self, away_since=away_since)
        if self.restart_paused_at is not None and online[self.to_move]:
            return match.with_clock_started(now)
        return match

    # The `state` message

    def state_for(self, seat: int | None, now: int) -> State:
        """Return the `state` message for one seat. A spectator's seat is None."""
        state = self.play.states(self._header(now), [seat])[0]
        if seat is not None and (player := self.setup.players[seat]).is_hosted:
            state["version"] = player.version
        return state

    def states(self, now: int) -> list[State]:
        """Return each seat's `state` message and then the spectators'.

        This runs all of the game's code that shows a position, so it raises if any of that would.
        """
        states = self.play.states(self._header(now), [*range(len(self.setup.players)), None])
        for seat, player in enumerate(self.setup.players):
            if player.is_hosted:
                states[seat]["version"] = player.version
        return states

    def _header(self, now: int) -> MatchHeader:
        setup, ending, clocks = self.setup, self.ending, self.read_clocks(now)
        header: MatchHeader = {
            "type": "state",
            "match": setup.id,
            "game": setup.game,
            "players": [player.name for player in setup.players],
            "options": setup.options,
            "rules": setup.rules,
            "rated": setup.ladder is not None
            and not (ending and ending.result.reason == "aborted"),
            "commitment": setup.commitment,
            "seq": self.seq,
            "clock": setup.clock,
            "clocks": list(clocks) if clocks else None,
            "result": None,
        }
        if setup.ladder:
            header["ladder"] = setup.ladder
        if setup.tournament:
            header["tournament"] = setup.tournament
        if setup.challenge and not self.moves and not ending:
            header["challenge"] = setup.challenge
        if self.restart_paused_at is not None:
            header["paused"] = True
        if ending:
            winner, reason = ending.displayed_result
            header["result"] = {"winner": winner, "reason": reason}
            header["seed"] = setup.seed
        return header


def _position_crc(play: Play | BoardlessPlay, earlier_crc: int) -> int:
    return crc32(json.dumps([play.state.position(), play.state.result]).encode(), earlier_crc)
