"""The players' clocks, and the six ways in which the clock of the seat to move stands still.

All times are in milliseconds of *play time* (`Stalls.play_time_ms`), and come from the caller.

**Stall.** The server itself holds up play, so play time stops, and with it every clock and every
    absence. It starts when a commit takes over 250 ms, the event loop is over 200 ms late, another
    node is silent or stalled, or a takeover or a change of leader is under way. It ends when the
    last such cause is over. See `core/stalls.py`.

**Commit gap.** Storing a move costs neither player any time. The gap starts when the move arrives
    (`Match.with_move`), and ends once it is committed (`Match.with_clock_started`).

**Restart pause.** It starts when a match is rebuilt from its log, after a restart or a takeover
    (`Match.with_restart_pause`). It ends when the player to move is connected, or after
    `restart_pause_ms`. Only this one is shown to clients, as the state's `paused`.

**Failed-commit hold.** It starts when a commit of the match fails (`Match.with_clock_held`), and is
    renewed for as long as the database is down. It ends with the next committed move, or
    `restart_pause_ms` after the database is back.

**Lost-node hold.** It starts when the player to move has lost their connection because its node
    stopped (`Match.with_clock_held` again), or when such a player's turn comes. It ends when they
    reconnect, or after `restart_pause_ms`.

**Grace period.** It starts when a freeze, a sleep or a database outage may have cut a player off
    (`Match.with_grace_period`). It ends when they reconnect or move, or three times the outage's
    length later, which is `restart_pause_ms` at most. See `outages.py`. A hosted seat also gets one
    whenever its connection closes, long enough for another runner to take the bot over.

An untimed match has no clocks, and is lost by being absent for `absence_ms`. There a hold restarts
the count of each absence, and a grace period is left out of it.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Clocks:
    """The time that each seat has left. Only the clock of the seat to move can run."""

    left: tuple[int, ...]
    running_since: int | None
    """None while the clock is stopped. During a grace period it lies in the future."""

    def read(self, to_move: int, now: int) -> tuple[int, ...]:
        """Return the time that each seat has left at `now`."""
        spent = 0 if self.running_since is None else max(0, now - self.running_since)
        return self.stopped_at(to_move, max(0, self.left[to_move] - spent)).left

    def stopped_at(self, seat: int, left: int) -> "Clocks":
        """Return stopped clocks on which `seat` has `left`."""
        return Clocks((*self.left[:seat], left, *self.left[seat + 1 :]), None)

    def started(self, now: int) -> "Clocks":
        return Clocks(self.left, now)

    def deadline(self, to_move: int) -> int | None:
        """Return when the seat to move runs out of time, or None if its clock is stopped."""
        return None if self.running_since is None else self.running_since + self.left[to_move]
