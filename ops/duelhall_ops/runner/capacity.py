"""Decides how many bots may play at once on a runner, and with which clocks.

A seat is one bot in one match, and so one process. Ladders, tournaments and challenges each have
`Capacity.seats` of their own, so that none of them can crowd out another. The server keeps to that
number for the first two, and `ChallengeSeats` for the third.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from duelhall.launcher import MIB
from duelhall_protocol.messages import Clock, Options

IDLE_S = 5 * 60
"""An untimed match that has had no move for this long gives way to a new challenge."""

_KINDS_OF_MATCH = 3
_MIN_SEATS = 2
_MAX_SEATS_PER_CORE = 2

# A clock of 30+1 bears this for each move, so no runner asks more of a clock.
_MAX_MOVE_WAIT_MS = 1500
_MOVE_OVERHEAD_MS = 20
_MOVES_PER_MATCH = 60
_AMPLE_INCREMENT_MS = 1000

# A program loads on its own clock, for up to a third of it.
_MIN_INITIAL_MS = 10_000
_MAX_CHALLENGE_INITIAL_MS = 30 * 60_000

# Few bots come near their limit on memory.
_MEMORY_OVERCOMMIT = 2


@dataclass(frozen=True)
class Capacity:
    """A runner's seats for each kind of match, given its cores and the budget of a move."""

    seats: int
    cores: int
    move_ms: int

    @classmethod
    def estimate(cls, cores: int, move_ms: int, memory_mb: int, bot_memory_mb: int) -> "Capacity":
        """Return the most seats that the cores can serve in time, and that fit in memory."""
        by_time = cores * _MAX_MOVE_WAIT_MS // (move_ms + _MOVE_OVERHEAD_MS)
        by_memory = _MEMORY_OVERCOMMIT * memory_mb // bot_memory_mb
        seats = min(min(by_time, by_memory) // _KINDS_OF_MATCH, _MAX_SEATS_PER_CORE * cores)
        return cls(max(_MIN_SEATS, seats), cores, move_ms)

    @property
    def longest_move_ms(self) -> float:
        """The time that a move takes on the clock, if every seat's bot wants to think at once."""
        sharing = max(1, _KINDS_OF_MATCH * self.seats / self.cores)
        return sharing * (self.move_ms + _MOVE_OVERHEAD_MS)

    @property
    def is_overloaded(self) -> bool:
        """Whether a usual clock could run out when all seats are taken."""
        return self.longest_move_ms > _MAX_MOVE_WAIT_MS

    def clock_problem(
        self, clock: Clock | None, players: int = 2, options: Options | None = None
    ) -> str | None:
        """Return why a clock is too short for a bot that shares its core, or else None."""
        # All the bots of a match share a core, and they may all have to move at once.
        step_ms = players * (self.move_ms + _MOVE_OVERHEAD_MS)
        needed_ms = min(max(self.longest_move_ms, step_ms), _MAX_MOVE_WAIT_MS)
        rounds = (options or {}).get("rounds")
        if clock and isinstance(rounds, int) and rounds > _MOVES_PER_MATCH:
            each_ms = clock["initial_ms"] / rounds + clock["increment_ms"]
            if each_ms < min(step_ms, _AMPLE_INCREMENT_MS):
                return f"the clock is too short for {rounds} rounds; 1 second more a move is enough"
        if not clock or (
            clock["initial_ms"] >= _MIN_INITIAL_MS
            and clock["initial_ms"] / _MOVES_PER_MATCH + clock["increment_ms"] >= needed_ms
        ):
            return None
        return "the clock is too short for a hosted bot; 30 seconds plus 1 a move is enough"


def machine_memory_mb() -> int:
    """Return the machine's memory, or the container's limit if that is lower."""
    total = psutil.virtual_memory().total
    for limit in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            total = min(total, int(Path(limit).read_text()))
    return total // MIB


@dataclass(eq=False)
class ChallengeSeat:
    """A seat in a match that came from a challenge. `resign` ends that match."""

    challenger: str
    is_timed: bool
    resign: Callable[[], None] | None = None
    """None until the match has begun."""
    challenge: str | None = None
    """The challenge's id, which the seats of one match have in common."""
    last_move: float = field(default_factory=time.monotonic)


class ChallengeSeats:
    """The seats that challenges hold, over all the bots of a runner."""

    def __init__(self) -> None:
        self.taken: set[ChallengeSeat] = set()

    def reason_to_decline(
        self,
        capacity: Capacity,
        challenger: str,
        clock: Clock | None,
        challenge: str = "",
        players: int = 2,
        options: Options | None = None,
    ) -> str | None:
        """Return why a challenge gets no seat, or else None. It may resign an idle match.

        The seats that this challenge holds already do not count against it. Otherwise a small
        runner could never seat a match with several of its bots.
        """
        if problem := capacity.clock_problem(clock, players, options):
            return problem
        if clock and clock["initial_ms"] > _MAX_CHALLENGE_INITIAL_MS:
            return "the clock is too long for a hosted bot, which takes 30 minutes at most"
        others = [seat for seat in self.taken if seat.challenge != challenge]
        own = [seat for seat in others if seat.challenger == challenger]
        if len(own) >= capacity.seats // 2 and not self._free_idle_seat(own):
            return "you have your share of matches against hosted bots; finish one first"
        if len(others) >= capacity.seats and not self._free_idle_seat(others):
            return "its runner has no seat free; try again in a few minutes"
        return None

    def _free_idle_seat(self, seats: list[ChallengeSeat]) -> bool:
        """Resign the untimed match that has been idle longest. Such a match is never rated."""
        for seat in sorted(seats, key=lambda seat: seat.last_move):
            if seat.resign and not seat.is_timed and time.monotonic() - seat.last_move >= IDLE_S:
                self.taken.remove(seat)
                seat.resign()
                return True
        return False
