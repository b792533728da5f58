"""Runs one match: one command at a time, each committed before anyone is told of it.

In a move's path this comes after `api/session.py`. `MatchHandler.move` has `match.py` work out the
next match, and queues it with `db/writer.py`. Only when that calls back, after the commit, does the
handler send the states through `connections/connection.py`.
"""

import asyncio
import contextlib
import logging
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from duelhall_games.ranking import Out
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Preview, SeatAway, State
from duelhall_server.connections.connection import EncodedMessage
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.outcomes import OnDone, future_of
from duelhall_server.core.tasks import BackgroundTasks
from duelhall_server.db.database import Database
from duelhall_server.db.writer import BatchQuery
from duelhall_server.matches import correspondence_store, draw_store, match_store, updates
from duelhall_server.matches.absences import absences
from duelhall_server.matches.attendance import Attendance
from duelhall_server.matches.log import LogAppend
from duelhall_server.matches.match import Match, MatchTimeouts, Step
from duelhall_server.matches.preview import preview_moves
from duelhall_server.matches.seat_commands import SEAT_COMMANDS
from duelhall_server.matches.spectators import SpectatorBroadcaster

log = logging.getLogger(__name__)

T = TypeVar("T")

_Command = Callable[[int], Step | None]
"""Is given the time, and returns the step to commit, if any."""

_FAILED_COMMIT_CHECK_INTERVAL_MS = 1000

# How long a person who is still to move waits to hear that others have. A quick move comes first.
_MID_STEP_UPDATE_DELAY_S = 0.25


@dataclass(frozen=True)
class MatchDependencies:
    """The services and settings that all match handlers share."""

    database: Database
    connections: ConnectionRegistry
    spectators: SpectatorBroadcaster
    tasks: BackgroundTasks
    timeouts: MatchTimeouts
    now: Callable[[], int]
    """Returns the play time in milliseconds, or for a correspondence match the uptime."""

    with_absences: set[str] = field(default_factory=set)
    """The running matches that have a disconnected player, so that nobody searches them all."""


class _Queued(Struct):
    command: _Command
    on_done: OnDone[bool]
    catches_up: bool


class _RulesCrashed(Refusal):
    def __init__(self) -> None:
        message = "the rules failed on this move, so the match is aborted and unrated"
        super().__init__(Code.INTERNAL, message)


class MatchHandler:
    """Holds the committed `Match`, and does the I/O for it: commits, messages and a timer."""

    def __init__(
        self,
        deps: MatchDependencies,
        match: Match,
        on_out: Callable[[str, tuple[Out, ...]], None],
        on_end: Callable[[Match], None],
    ) -> None:
        self._deps = deps
        self.match = match
        self._on_out = on_out
        self._on_end = on_end
        self._attendance = Attendance(deps.connections, deps.with_absences)
        self._failed_step: Step | None = None
        """A step whose commit failed, until the log has shown whether it was stored after all."""

        self._commands: deque[_Queued] = deque()
        self._is_writing = self._is_stopped = False
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = 0
        self._mid_step_update: asyncio.TimerHandle | None = None
        self._seq_sent_to_all = match.seq

    def start(self, lost_with_node: Collection[int], states: list[EncodedMessage] | None) -> None:
        """Set the timer and send the first state. `states` has the players', if encoded."""
        self._attendance.note_lost_with_node(lost_with_node)
        self.match = self._attendance.with_presence(self.match, self._deps.now())
        self._set_timer()
        self._broadcast(None if self._absences() else states)

    def start_silently(self) -> None:
        """Set the timer of a match that has been dormant. Whoever woke it asks for its state."""
        self._set_timer()

    def stop(self) -> None:
        """Set no more timers, because the server is stopping."""
        self._is_stopped = True
        self._cancel_timer()

    def state_for(self, seat: int | None) -> State:
        state = self.match.state_for(seat, self._deps.now())
        if away := self._absences():
            state["away"] = away
        return state

    def _absences(self) -> list[SeatAway]:
        return absences(self.match, self._deps.timeouts, self._deps.now())

    def has_sent_since(self, seq: int, seat: int | None) -> bool:
        """Return whether a seat has been sent a later state than that of `seq`."""
        return seq < (self._seq_sent_to_all if seat in self.match.movers else self.match.seq)

    # Commands

    def move(
        self, account_id: int | None, turn: int, move: str, note: str | None, on_done: OnDone[bool]
    ) -> None:
        """Make, commit and broadcast a move. The result is False for a retry, which does nothing.

        Raises `Refusal`, and does not call back, if the account has no seat.
        """
        seat = self._seat_of(account_id)

        def make(now: int) -> Step | None:
            if step := self.match.move(seat, turn, move, note, now):
                self._attendance.note_move(seat)
            return step

        self._submit(make, on_done)

    async def preview(self, account_id: int | None, turn: int, moves: list[str]) -> list[Preview]:
        return preview_moves(self.match, self._seat_of(account_id), turn, moves)

    async def command(self, account_id: int | None, name: str) -> None:
        """Carry out one of `SEAT_COMMANDS` for a player."""
        seat, run = self._seat_of(account_id), SEAT_COMMANDS[name]
        with contextlib.suppress(_RulesCrashed):
            await future_of(partial(self._submit, lambda now: run(self.match, seat, now)))

    async def abort(self) -> None:
        if self.match.ending:
            raise Refusal(Code.FORBIDDEN, "this match has ended; void it instead")
        await future_of(partial(self._submit, lambda now: self.match.abort(now)))

    def _seat_of(self, account_id: int | None) -> int:
        # The seat follows from who is signed in, never from what a request says.
        seat = self.match.setup.seat_of(account_id)
        if seat is None:
            raise Refusal(Code.FORBIDDEN, "you are not a player in this match; you can watch it")
        return seat

    # Running commands, one at a time

    def _submit(self, command: _Command, on_done: OnDone[bool], *, catches_up: bool = True) -> None:
        """Run a command in its turn. The result says whether it made a step.

        To catch up is to resolve a failed commit and to apply the deadlines that have passed. So a
        move after the deadline loses on time, even if the timer has not fired yet.
        """
        self._commands.append(_Queued(command, on_done, catches_up))
        self._run_commands()

    def _run_commands(self) -> None:
        deps = self._deps
        while self._commands and not self._is_writing:
            first, now = self._commands[0], deps.now()
            if first.catches_up and self._failed_step:
                self._check_failed_step(self._failed_step)
            elif first.catches_up and self.match.is_overdue(deps.timeouts, now):
                self._run(partial(self.match.expire, deps.timeouts), now, self._on_caught_up)
            else:
                self._commands.popleft()
                self._run(first.command, now, first.on_done)

    def _on_caught_up(self, outcome: bool | Exception) -> None:
        """Fail the next command if the database has failed on the way to it."""
        if isinstance(outcome, Exception) and not isinstance(outcome, _RulesCrashed):
            self._commands.popleft().on_done(outcome)

    def _run(self, command: _Command, now: int, on_done: OnDone[bool]) -> None:
        """Commit a command's step. If the rules crash on it, abort the match."""
        try:
            step = command(now)
            # Before the commit, so that no move is stored whose states cannot be sent.
            states = encode_states(step.match, self._deps.timeouts, now) if step else None
        except Exception as error:
            if isinstance(error, Refusal) or self.match.ending:
                on_done(error)
                return
            log.exception("the rules crashed in match %s, which is aborted", self.match.setup.id)

            def on_aborted(outcome: bool | Exception) -> None:
                on_done(outcome if isinstance(outcome, Exception) else _RulesCrashed())

            self._commit(self.match.abort(now), now, None, on_aborted)
        else:
            if step:
                self._commit(step, now, states, on_done)
            else:
                on_done(False)

    def _commit(
        self, step: Step, now: int, states: list[EncodedMessage] | None, on_done: OnDone[bool]
    ) -> None:
        """Store a step and continue from it. A failure starts a failed-commit hold."""
        match, moves = step.match, step.moves

        def after_write(outcome: object) -> None:
            if isinstance(outcome, Refusal):
                self._failed_step = step
                self._set_match(self.match.with_clock_held(now))
            elif not isinstance(outcome, Exception):
                self._continue_from(match, states)

        if not (moves or match.ending):
            if match.draw_offers is self.match.draw_offers:
                after_write(None)
                on_done(True)
            else:
                self._write(draw_store.save, match, after_write, on_done)
            return
        number = len(match.moves) - len(moves)
        row = LogAppend(
            match.setup.id, match.epoch, number, moves, match.ending, match.cards_played
        )
        append = match_store.append
        if match.setup.is_correspondence and match.turn != self.match.turn:
            append = correspondence_store.append_turns
        self._write(append, row, after_write, on_done)

    def _check_failed_step(self, failed: Step) -> None:
        """Ask the log whether a failed commit was stored after all, and continue from it if so."""
        deps, match = self._deps, self.match
        self.match = match.with_clock_held(deps.now())

        def after_write(was_stored: bool | Exception) -> None:
            if isinstance(was_stored, Exception):
                return
            self._failed_step = None
            held = self.match.with_clock_held(deps.now())
            if not was_stored:
                self._set_match(held)
                return
            stored = replace(failed.match, away_since=held.away_since)
            if held.restart_paused_at is None:  # A pause may have ended meanwhile.
                stored = replace(stored, restart_paused_at=None)
            if stored.turn == match.turn:  # The others' moves were refused meanwhile.
                stored = stored.with_clock_held(deps.now())
            self._continue_from(self._attendance.with_presence(stored, deps.now()))

        if failed.moves or failed.match.ending:
            known = (match.setup.id, match.epoch, len(match.moves))
            self._write(match_store.has_advanced, known, after_write, self._on_caught_up)
        else:  # Draw offers are not in the log, and storing them twice does no harm.
            self._write(draw_store.save, failed.match, after_write, self._on_caught_up)

    def _write(
        self, query: BatchQuery[T], row: T, after_write: OnDone[Any], on_done: OnDone[bool]
    ) -> None:
        """Write a row, call `after_write` and `on_done`, and only then run the next command."""

        def on_written(outcome: object) -> None:
            try:
                after_write(outcome)
            except Exception as error:
                outcome = error
            self._is_writing = False
            on_done(outcome if isinstance(outcome, Exception) else True)
            if self._commands:
                self._run_commands()

        self._is_writing = True
        self._deps.database.writer.queue_row(query, row, on_written)

    # Broadcasting

    def _continue_from(self, stored: Match, states: list[EncodedMessage] | None = None) -> None:
        """Start the clocks of a match that has been committed, and broadcast it."""
        now, before = self._deps.now(), self.match
        match = self._attendance.after_commit(stored.with_clock_started(now), before.turn, now)
        self._set_match(match, states)
        if match.ending:
            self._on_end(match)
        elif match.play.out != before.play.out:
            self._on_out(match.setup.id, match.play.out)

    def _set_match(self, match: Match, states: list[EncodedMessage] | None = None) -> None:
        """Replace the match, and broadcast it if clients can see a change."""
        before, self.match = self.match, match
        self._set_timer()
        if (
            match.play.turn != before.play.turn
            or match.ending is not before.ending
            or match.restart_paused_at != before.restart_paused_at
        ):
            self._broadcast(states)
        elif len(match.moves) != len(before.moves):
            self._broadcast_mid_step(states)
        elif match.draw_offers is not before.draw_offers:
            self._send_states(states, updates.send_draw_offers(match, self._deps.connections))

    def _broadcast(self, states: list[EncodedMessage] | None = None) -> None:
        """Send each player and spectator their state. `states` has the players', if encoded."""
        if self._mid_step_update:
            self._mid_step_update.cancel()
            self._mid_step_update = None
        self._seq_sent_to_all = self.match.seq
        self._send_states(states, ())

    def _broadcast_mid_step(self, states: list[EncodedMessage] | None) -> None:
        """Announce a move or a departure that leaves the turn as it is.

        A bot that is still awaited is not told: its choice is the same, and it would answer twice.
        """
        self._send_states(states, self.match.movers)
        if not self._mid_step_update:
            call_later = asyncio.get_running_loop().call_later
            self._mid_step_update = call_later(_MID_STEP_UPDATE_DELAY_S, self._update_people)

    def _update_people(self) -> None:
        """Show the people who are still awaited who has moved or left, and whose clocks run."""
        self._mid_step_update = None
        for seat in self.match.movers:
            if not (player := self.match.setup.players[seat]).is_bot:
                self._deps.connections.deliver(player.account_id, self.state_for(seat))

    def _send_states(self, states: list[EncodedMessage] | None, skipped: Collection[int]) -> None:
        match, connections, spectators = self.match, self._deps.connections, self._deps.spectators
        states = states or encode_states(match, self._deps.timeouts, self._deps.now())
        for seat, player in enumerate(match.setup.players):
            if seat not in skipped:
                own = connections.for_account(player.account_id)
                states[seat].send_to(own, connections.metrics)
        if spectators.is_watched(match.setup.id):
            spectators.broadcast(self.state_for(None))

    def resend_states(self) -> None:
        """Correct the clocks that clients show, unless a command is about to."""
        if self.match.clocks and not self._is_writing:
            self._broadcast()

    def broadcast_locally(self) -> None:
        """Send the current state to this node's connections only."""
        connections = self._deps.connections
        for seat, player in enumerate(self.match.setup.players):
            connections.send_all(
                connections.local_for_account(player.account_id), self.state_for(seat)
            )
        self._deps.spectators.broadcast(self.state_for(None))

    # Players who come and go

    async def update_presence(self, lost_with_node: Collection[int] = ()) -> None:
        """Record who is connected. `lost_with_node` has accounts whose node has just stopped."""

        def update(now: int) -> None:
            attendance, has_failed = self._attendance, self._failed_step is not None
            attendance.note_lost_with_node(lost_with_node)
            before, were_away = self.match, [each["seat"] for each in self._absences()]
            match = attendance.with_presence(before, now, keeps_holds=has_failed)
            self._set_match(attendance.with_lost_node_hold(match, now) if lost_with_node else match)
            away, has_sent_state = self._absences(), self.match.seq != before.seq
            if [each["seat"] for each in away] != were_away and not has_sent_state:
                updates.send_away(before, away, self._deps.connections, self._deps.spectators)

        await future_of(partial(self._submit, update, catches_up=False))

    def grant_grace(
        self, since: int, until: int, *, everyone: bool = False, only: int | None = None
    ) -> None:
        """Give grace periods, as `Attendance.with_grace` describes."""
        # This does not wait its turn, as a commit may hang for the whole of an outage.
        self._set_match(
            self._attendance.with_grace(self.match, since, until, everyone=everyone, only=only)
        )

    # The timer

    def _set_timer(self) -> None:
        deps = self._deps
        if self._failed_step:
            due: int | None = deps.now() + _FAILED_COMMIT_CHECK_INTERVAL_MS
        else:
            due = self.match.deadline(deps.timeouts)
        if due is None or self._is_stopped:
            self._cancel_timer()
        # An early timer only sets the next one, which is cheaper than a new timer for each move.
        elif not self._timer or due < self._timer_due:
            self._cancel_timer()
            delay_s = max(1, due - deps.now()) / 1000
            self._timer = asyncio.get_running_loop().call_later(delay_s, self._on_timer)
            self._timer_due = due

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _on_timer(self) -> None:
        self._timer = None
        self._deps.tasks.start(self._apply_deadline())

    async def _apply_deadline(self) -> None:
        with contextlib.suppress(Refusal):
            await future_of(partial(self._submit, lambda _now: None))
        self._set_timer()


def encode_states(match: Match, timeouts: MatchTimeouts, now: int) -> list[EncodedMessage]:
    """Return each seat's state, encoded. Raises if the rules fail on any view, even spectators'."""
    states = match.states(now)[:-1]
    if away := absences(match, timeouts, now):
        for state in states:
            state["away"] = away
    return [EncodedMessage(state) for state in states]
