"""One match as a pure value: given a command and the time, it returns the next match.

In a move's path this comes after `handler.py`. `Match.move` checks the turn, has
`duelhall_games/play.py` apply the move, and charges the clock. `Match.states` then builds the
messages. Both return to the handler, which passes the move to `db/writer.py`.

A move that waits for others of its step takes the same path, and so does the departure of a seat
while others play on. Each is one entry of the log and raises `seq`, but may leave `turn` as it is.
"""

import json
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from duelhall_games import Game, IllegalMove, Result
from duelhall_games.play import TIED_TIMEOUT, BrokenRulesError, Play
from duelhall_games.ranking import with_seats_out
from duelhall_protocol import Code, Refusal
from duelhall_protocol.codecs import encode_msgpack
from duelhall_protocol.messages import Action, MatchHeader, State
from duelhall_server.matches.boardless import BoardlessPlay
from duelhall_server.matches.clocks import Clocks
from duelhall_server.matches.draw_offers import DrawOffers
from duelhall_server.matches.header import first_header
from duelhall_server.matches.log import ABORTED, Ending, Move, Setup
from duelhall_server.matches.permissions import Permissions


class MatchTimeouts(NamedTuple):
    """The settings of the same names."""

    restart_pause_ms: int
    absence_ms: int


class Step(Struct, frozen=True):
    """The next match. It takes effect once `moves` and its ending, or its offers, are committed."""

    match: "Match"
    moves: tuple[Move, ...] = ()


class Match(Struct, frozen=True):
    """A game with its players, clocks and result. `clocks.py` explains pauses, holds and grace."""

    setup: Setup
    play: Play | BoardlessPlay
    movers: Sequence[int]
    """The seats whose move is awaited, or was when the match ended."""

    clocks: Clocks | None
    away_since: tuple[int | None, ...]
    """For each seat, since when its player has had no connection."""

    permissions: Permissions
    first_header: MatchHeader
    crc: int = 0
    """The CRC of the first position and of the events of every step since."""

    cards_played: frozenset[tuple[int, str]] = frozenset()
    """Pairs of a seat and a card that it has played."""

    moves: tuple[Move, ...] = ()
    """The log, including the moves that wait for others of their step."""

    abort_seats: tuple[int, ...] = ()
    """The seats that may still abort."""

    draw_offers: DrawOffers = DrawOffers()
    epoch: int = 0
    restart_paused_at: int | None = None
    ending: Ending | None = None

    @classmethod
    def deal(cls, game: Game, setup: Setup) -> "Match":
        """Return a new match, with its clocks stopped."""
        return cls.from_play(setup, setup.first_play(game))

    @classmethod
    def from_play(cls, setup: Setup, play: Play | BoardlessPlay) -> "Match":
        seats = len(setup.players)
        clocks = Clocks((setup.clock["initial_ms"],) * seats) if setup.clock else None
        permissions = Permissions.of(setup, play)
        fixed = permissions, first_header(setup)
        return cls(
            *(setup, play, play.movers, clocks, (None,) * seats, *fixed),
            crc=_position_crc(play, 0),
            abort_seats=() if permissions.why_no_abort else tuple(range(seats)),
        )

    @property
    def turn(self) -> int:
        return self.play.turn

    @property
    def seq(self) -> int:
        """The number by which clients order states. It is derived, so it survives a restart."""
        # Each epoch has two states of its own: the restart pause, and the end of it.
        is_paused, has_ended = self.restart_paused_at is not None, self.ending is not None
        changes = len(self.moves) + self.draw_offers.changes
        return changes + 2 * self.epoch - is_paused + has_ended

    def read_clocks(self, now: int) -> tuple[int, ...] | None:
        return self.clocks.read(now) if self.clocks else None

    def agreeing_seats(self) -> tuple[int, ...]:
        """Return the seats that agree to a draw, if one is on offer."""
        return () if self.ending else self.draw_offers.standing(self.moves, len(self.play.out))

    def checksum(self) -> str | None:
        """Return a digest of the game so far, to tell whether another engine plays it the same."""
        return f"{_position_crc(self.play, self.crc):08x}" if isinstance(self.play, Play) else None

    # Commands

    def move(self, seat: int, turn: int, move: str, note: str | None, now: int) -> Step | None:
        """Return the step that makes a move, or None for a retry of one that has been made."""
        if turn != self.play.turn or seat not in self.movers or self.ending:
            if self._has_move(seat, turn, move):
                return None
            self.check_turn(seat, turn)
        assert isinstance(self.play, Play), "a running match has its rules"
        try:
            play = self.play.after(move, seat)
        except IllegalMove as illegal:
            raise Refusal(Code.ILLEGAL_MOVE, str(illegal)) from None
        clock_ms = None
        if (clock := self.setup.clock) and (clocks := self.clocks):
            kept = clock["initial_ms"] if "days" in clock else clocks.read_one(seat, now)
            clock_ms = kept + clock["increment_ms"]
        record = Move(turn, seat, move, clock_ms, note)
        match = self.with_move(play, record, now)
        return Step(match if match.movers else match._ended_by(play, now), (record,))

    def _has_move(self, seat: int, turn: int, move: str) -> bool:
        start, end = (
            bisect_left(self.moves, at, key=attrgetter("turn")) for at in (turn, turn + 1)
        )
        made = (each for each in self.moves[start:end] if not each.is_departure)
        return any((each.seat, each.move) == (seat, move) for each in made)

    def check_turn(self, seat: int, turn: int) -> None:
        """Refuse unless the match is running and waits for `seat` to move at `turn`."""
        if turn >= self.turn:
            self._check_running()
            if seat not in self.movers:
                raise Refusal(Code.NOT_YOUR_TURN, self._why_not_awaited(seat))
        if turn != self.turn:
            message = f"the match is at turn {self.turn}, not {turn}; answer the latest state"
            raise Refusal(Code.STALE_TURN, message)

    def _why_not_awaited(self, seat: int) -> str:
        if seat not in self.seats_playing():
            return "you are out of this match, which the others play on"
        if seat in self.play.state.movers():
            return "you have made your move of this turn, and cannot change it; wait for a state"
        return "it is another player's move; wait for a state"

    def with_move(self, play: Play | BoardlessPlay, move: Move, now: int = 0) -> "Match":
        """Return the match after a log entry, which led to `play`. This starts the commit gap."""
        clocks, crc, cards, movers = self.clocks, self.crc, self.cards_played, play.movers
        paused_at = None
        if clocks and move.clock_ms is not None:
            clocks = clocks.stopped(move.seat, move.clock_ms, now)
        if play.turn == move.turn:
            if any(self.away_since[seat] is not None for seat in movers):
                paused_at = self.restart_paused_at
        elif isinstance(play, Play) and play.last:
            events = play.last["events"]
            crc = crc32(encode_msgpack(events), crc)
            if card := play.game.card_played(events):
                cards |= {(play.last["seat"], card)}
        return replace(
            self._with_aborts_after(play, move) if self.abort_seats else self,
            play=play,
            movers=movers,
            clocks=clocks,
            crc=crc,
            cards_played=cards,
            moves=(*self.moves, move),
            restart_paused_at=paused_at,
        )

    def _with_aborts_after(self, play: Play | BoardlessPlay, move: Move) -> "Match":
        """End the mover's right to abort, or everybody's if the others could gain by keeping it."""
        has_dealt = not isinstance(play, Play) or play.draws > 0
        if self.setup.ladder or move.is_departure or has_dealt:
            return replace(self, abort_seats=())
        return replace(self, abort_seats=tuple(s for s in self.abort_seats if s != move.seat))

    def resign(self, seat: int, now: int) -> Step:
        self.check_playing(seat)
        return self._without([seat], "resignation", now)

    def abort_by(self, seat: int, now: int) -> Step:
        """Abort the match because a player asks to, which is allowed only at its very start."""
        self.check_playing(seat)
        if seat not in self.abort_seats:
            why = self.permissions.why_no_abort or "it is too late to abort; offer a draw or resign"
            raise Refusal(Code.FORBIDDEN, why)
        return self.abort(now)

    def abort(self, now: int, *, is_runner_fault: bool = False) -> Step:
        self._check_running()
        ranks = (1,) * len(self.setup.players)
        return Step(self.ended(ABORTED, ranks, now, is_runner_fault=is_runner_fault))

    def deadline(self, timeouts: MatchTimeouts) -> int | None:
        """Return when `expire` next has something to do, if ever."""
        if self.ending:
            return None
        if self.restart_paused_at is not None:
            return self.restart_paused_at + timeouts.restart_pause_ms
        if not (clocks := self.clocks):
            return min(self._absence_deadlines(timeouts).values(), default=None)
        # Plain loops, because this runs twice on every move.
        earliest = None
        for seat, since in clocks.running_since.items():
            if earliest is None or since + clocks.left[seat] < earliest:
                earliest = since + clocks.left[seat]
        for since in clocks.held_since.values():
            if earliest is None or since + timeouts.restart_pause_ms < earliest:
                earliest = since + timeouts.restart_pause_ms
        return earliest

    def is_overdue(self, timeouts: MatchTimeouts, now: int) -> bool:
        """Return whether `expire` has something to do by `now`."""
        deadline = self.deadline(timeouts)
        return deadline is not None and deadline <= now

    def expire(self, timeouts: MatchTimeouts, now: int) -> Step | None:
        """Return the first step due by `now`: the end of a pause or a hold, or a loss on time.

        A hosted seat never loses on time. Its runner would have resigned for a slow bot, so the
        runner has failed, and the match is aborted.
        """
        deadline = self.deadline(timeouts)
        if deadline is None or now < deadline:
            return None
        if self.restart_paused_at is not None:
            return Step(self._without_restart_pause(now))
        if not (late := self._late_seats(timeouts, deadline)):
            assert self.clocks
            held = self.clocks.held_since
            due = [seat for seat in held if held[seat] + timeouts.restart_pause_ms <= now]
            return Step(self.without_hold(due, now))
        if any(self.setup.players[seat].is_hosted for seat in late):
            return self.abort(deadline, is_runner_fault=True)
        # As of the deadline, so that a late timer does not run down the other clocks too.
        return self._without(late, "timeout", deadline)

    def _late_seats(self, timeouts: MatchTimeouts, deadline: int) -> list[int]:
        """Return the seats whose time ends at `deadline`."""
        deadlines = self.clocks.deadlines() if self.clocks else self._absence_deadlines(timeouts)
        late = [seat for seat, due in deadlines.items() if due == deadline]
        # If nobody has come back to an untimed match, those who hold it up go first.
        return list(self.movers) if late == self.seats_playing() else late

    def _absence_deadlines(self, timeouts: MatchTimeouts) -> dict[int, int]:
        return {
            seat: since + timeouts.absence_ms
            for seat, since in enumerate(self.away_since)
            if since is not None and not self.play.is_out(seat)
        }

    def seats_playing(self) -> list[int]:
        return [seat for seat in range(len(self.setup.players)) if not self.play.is_out(seat)]

    def _without(self, seats: Sequence[int], reason: str, now: int) -> Step:
        """Return the step in which these seats leave, and share the last free rank."""
        match, play, left = self, self.play, self.read_clocks(now)
        assert isinstance(play, Play), "a running match has its rules"
        if len(self.seats_playing()) - len(seats) < 2:
            out = with_seats_out(play.out, seats, reason, play.seat_count)
            return Step(self._ended_by(replace(play, out=out), now))
        # The awaited seats go last, because the last of them to go completes the step.
        for index, seat in enumerate(sorted(seats, key=lambda seat: seat in self.movers)):
            name = TIED_TIMEOUT if index else f"({reason})"
            play = play.after_logged(name, seat)
            record = Move(self.turn, seat, name, left[seat] if left else None)
            match = match.with_move(play, record, now)
        records = match.moves[len(self.moves) :]
        return Step(match if match.movers else match._ended_by(play, now), records)

    def with_ending(self, ending: Ending) -> "Match":
        clocks = Clocks(ending.clocks) if ending.clocks else None
        return replace(self, ending=ending, clocks=clocks, restart_paused_at=None)

    def _ended_by(self, play: Play, now: int) -> "Match":
        if not play.result:
            raise BrokenRulesError("nobody has a move, and there is no result")
        return self.ended(play.result, tuple(play.ranks), now)

    def ended(
        self, result: Result, ranks: tuple[int, ...], now: int, *, is_runner_fault: bool = False
    ) -> "Match":
        clocks, checksum = self.read_clocks(now), self.checksum()
        return self.with_ending(
            Ending(result, ranks, self.turn, clocks, checksum, is_runner_fault=is_runner_fault)
        )

    def check_playing(self, seat: int) -> None:
        """Refuse unless the match is running and `seat` is not out of it."""
        self._check_running()
        if self.play.is_out(seat):
            raise Refusal(Code.MATCH_OVER, "you are out of this match already")

    def _check_running(self) -> None:
        if self.ending:
            message = f"this match has ended ({self.ending.result.reason}); watch it to see how"
            raise Refusal(Code.MATCH_OVER, message)

    # Starting and stopping the clocks

    def with_clock_started(self, now: int) -> "Match":
        """End a commit gap: start each awaited seat's clock, unless it is paused or held."""
        if self.ending or not self.clocks or self.restart_paused_at is not None:
            return self
        return replace(self, clocks=self.clocks.started(self.movers, now))

    def with_restart_pause(self, now: int) -> "Match":
        return replace(self, restart_paused_at=now) if self.clocks else self

    def with_time_left(self, left_ms: int, now: int) -> "Match":
        """Resume a correspondence match, in which each awaited seat has `left_ms` for its move."""
        assert self.clocks
        clocks = self.clocks
        for seat in self.movers:
            clocks = clocks.with_running(seat, left_ms, now)
        return replace(self, clocks=clocks)

    def _without_restart_pause(self, now: int) -> "Match":
        return replace(self, restart_paused_at=None).with_clock_started(now)

    def with_clock_held(self, now: int, seats: Iterable[int] | None = None) -> "Match":
        """Start or renew a hold for these awaited seats, by default for all of them.

        A player who is connected and already out of time gets none.
        """
        if self.ending or self.restart_paused_at is not None:
            return self
        # Whoever is away cannot sign in without the database, and must not lose by that.
        if not (clocks := self.clocks):
            away_since = tuple(None if since is None else now for since in self.away_since)
            return replace(self, away_since=away_since)
        left = clocks.read(now)
        for seat in self.movers if seats is None else seats:
            if left[seat] or self.away_since[seat] is not None:
                clocks = clocks.with_held(seat, left[seat] or clocks.left[seat], now)
        return replace(self, clocks=clocks)

    def without_hold(self, seats: Iterable[int], now: int) -> "Match":
        """Start the clocks of those of these seats that are held."""
        clocks = self.clocks
        for seat in seats:
            if clocks and seat in clocks.held_since:
                clocks = clocks.with_running(seat, clocks.left[seat], now)
        return self if clocks is self.clocks else replace(self, clocks=clocks)

    def with_grace_period(self, seat: int, since: int, until: int) -> "Match":
        """Leave the time from `since` to `until` off `seat`'s clock, or out of its absence."""
        away = self.away_since[seat]
        since = since if away is None else max(since, away)
        if self.ending or until <= since:
            return self
        if not (clocks := self.clocks):
            if away is None:
                return self
            later = (*self.away_since[:seat], away + until - since, *self.away_since[seat + 1 :])
            return replace(self, away_since=later)
        if seat not in clocks.running_since:
            return self
        left, starts_at = clocks.read(since)[seat], max(until, clocks.running_since[seat])
        return replace(self, clocks=clocks.with_running(seat, left, starts_at))

    def without_grace_period(self, seat: int, now: int) -> "Match":
        """Start `seat`'s clock, if it is waiting for the end of a grace period."""
        if (clocks := self.clocks) and clocks.running_since.get(seat, now) > now:
            return replace(self, clocks=clocks.with_running(seat, clocks.left[seat], now))
        return self

    def with_presence(self, online: list[bool], now: int) -> "Match":
        """Record which seats are connected. A restart pause ends once all awaited ones are."""
        away_since = tuple(
            None if is_online else now if since is None else since
            for is_online, since in zip(online, self.away_since, strict=True)
        )
        match = self if away_since == self.away_since else replace(self, away_since=away_since)
        if self.restart_paused_at is not None and all(online[seat] for seat in self.movers):
            return match._without_restart_pause(now)
        return match

    # The `state` message

    def state_for(self, seat: int | None, now: int) -> State:
        """Return the `state` message for one seat. A spectator's seat is None."""
        return self._states([seat], now)[0]

    def states(self, now: int) -> list[State]:
        """Return each seat's `state` message and then the spectators'.

        This runs all of the game's code that shows a position, so it raises if any of that would.
        """
        return self._states([*range(len(self.setup.players)), None], now)

    def _states(self, seats: Sequence[int | None], now: int) -> list[State]:
        states = self.play.states(self._header(now), seats)
        players = self.setup.players
        # A match that must be played out allows no abort and no hint either.
        may_ask = not (self.ending or self.permissions.why_no_draw)
        for state in states:
            if (seat := state["seat"]) is not None:
                if players[seat].is_hosted:
                    state["version"] = players[seat].version
                if may_ask and (may := self._allowed_now(seat)):
                    state["may"] = may
        return states

    def _allowed_now(self, seat: int) -> list[Action]:
        allowed: list[Action] = []
        if self.play.out and self.play.is_out(seat):
            return allowed
        permissions, offers = self.permissions, self.draw_offers
        if not (offers.made and (self.agreeing_seats() or offers.why_no_offer(seat, self.turn))):
            allowed.append("offer_draw")
        if seat in self.abort_seats and seat not in self.setup.past_abort_limit:
            allowed.append("abort")
        if seat == permissions.hint_seat and seat in self.movers:
            allowed.append("hint")
        return allowed

    def _header(self, now: int) -> MatchHeader:
        setup, header = self.setup, self.first_header.copy()
        header["seq"] = self.seq
        if self.clocks:
            header["clocks"] = list(self.clocks.read(now))
        if self.draw_offers.seats:
            header["draw_offers"] = list(self.agreeing_seats())
        if self.restart_paused_at is not None:
            header["paused"] = True
        if ending := self.ending:
            header["rated"] &= ending.result.reason != "aborted"
            header["result"] = ending.to_message()
            header["seed"] = setup.seed
        elif setup.challenge and not self.play.turn:
            header["challenge"] = setup.challenge
        return header


def _position_crc(play: Play | BoardlessPlay, earlier_crc: int) -> int:
    return crc32(json.dumps([play.state.position(), play.state.result]).encode(), earlier_crc)
