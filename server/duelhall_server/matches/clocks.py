"""The players' clocks, and the six ways in which the clock of an awaited seat stands still.

All times are in milliseconds of *play time* (`Stalls.play_time_ms`), and come from the caller. The
first three ways stop all the clocks of a match, and the others each seat's by itself.

**Stall.** The server itself holds up play, so play time stops, and with it every clock and every
    absence. It starts when a commit takes over 250 ms, the event loop is over 200 ms late or spends
    over 2 ms on one pass's frames, another node is silent or stalled, or a takeover or a change of
    leader is under way. It ends when the last such cause is over. See `core/stalls.py`.

**Commit gap.** Storing a move, a departure or a draw offer costs no player any time, as their own
    move may be waiting behind it. The gap starts when that arrives (`Match.with_move`), and ends
    once it is committed (`Match.with_clock_started`).

**Restart pause.** It starts when a match is rebuilt from its log, after a restart or a takeover
    (`Match.with_restart_pause`). It ends when every awaited player is connected, or after
    `restart_pause_ms`. Only this one is shown to clients, as the state's `paused`.

**Failed-commit hold.** It starts for every awaited seat when a commit of the match fails
    (`Match.with_clock_held`), and is renewed for as long as the database is down. It ends with that
    seat's next committed move, or `restart_pause_ms` after the database is back.

**Lost-node hold.** It starts when an awaited player has lost their connection because its node
    stopped (`Match.with_clock_held` again), or when such a player's turn comes. It ends when they
    reconnect, or after `restart_pause_ms`.

**Grace period.** It starts when a freeze, a sleep or a database outage may have cut a player off
    (`Match.with_grace_period`). It ends when they reconnect or move, or three times the outage's
    length later, which is `restart_pause_ms` at most. See `outages.py`. A hosted seat also gets one
    whenever its connection closes, long enough for another runner to take the bot over.

An untimed match has no clocks, and is lost by being absent for `absence_ms`. There a hold restarts
the count of each absence, and a grace period is left out of it.

A correspondence match goes by *uptime* instead of play time (see `uptime.py`), and nobody need be
connected to it. Of the six, only the commit gap and the failed-commit hold apply there.
"""

from collections.abc import Iterable, Mapping

from msgspec import Struct


class Clocks(Struct, frozen=True, gc=False):
    """The time that each seat has left. Only the clocks of the awaited seats can run."""

    left: tuple[int, ...]
    """By seat, as of when its clock was last started or stopped."""

    running_since: Mapping[int, int] = {}
    """For each seat whose clock runs. During a grace period it lies in the future."""

    held_since: Mapping[int, int] = {}
    """For each seat whose clock is held."""

    def read(self, now: int) -> tuple[int, ...]:
        """Return the time that each seat has left at `now`."""
        if not self.running_since:
            return self.left
        left = list(self.left)
        for seat, since in self.running_since.items():
            if now > since:
                left[seat] = max(0, left[seat] - (now - since))
        return tuple(left)

    def read_one(self, seat: int, now: int) -> int:
        since = self.running_since.get(seat, now)
        return max(0, self.left[seat] - (now - since)) if now > since else self.left[seat]

    def deadlines(self) -> dict[int, int]:
        """Return when each running clock runs out, by seat."""
        return {seat: since + self.left[seat] for seat, since in self.running_since.items()}

    def stopped(self, seat: int, seat_left: int, now: int) -> "Clocks":
        """Return the clocks all stopped at `now`, where `seat` has `seat_left` and no hold."""
        running, held = self.running_since, self.held_since
        # Usually only this seat's clock runs, and the others need no reading.
        left = list(self.left if len(running) == 1 and seat in running else self.read(now))
        left[seat] = seat_left
        return Clocks(tuple(left), {}, held and _without(held, seat))

    def all_stopped(self, now: int) -> "Clocks":
        return Clocks(self.read(now), {}, self.held_since)

    def started(self, seats: Iterable[int], now: int) -> "Clocks":
        """Start the clocks of those seats, unless they are running or held."""
        running = dict(self.running_since)
        for seat in seats:
            if seat not in running and seat not in self.held_since:
                running[seat] = now
        return Clocks(self.left, running, self.held_since)

    def with_running(self, seat: int, left: int, since: int) -> "Clocks":
        """Return the clocks with that of `seat` running down from `left`, from the time `since`."""
        running, held = {**self.running_since, seat: since}, _without(self.held_since, seat)
        return Clocks(_with_time(self.left, seat, left), running, held)

    def with_held(self, seat: int, left: int, since: int) -> "Clocks":
        """Return the clocks with that of `seat` held at `left`."""
        running, held = _without(self.running_since, seat), {**self.held_since, seat: since}
        return Clocks(_with_time(self.left, seat, left), running, held)


def _with_time(times: tuple[int, ...], seat: int, time: int) -> tuple[int, ...]:
    return (*times[:seat], time, *times[seat + 1 :])


def _without(times: Mapping[int, int], seat: int) -> dict[int, int]:
    return {each: time for each, time in times.items() if each != seat}
