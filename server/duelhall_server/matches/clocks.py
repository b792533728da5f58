"""The players' clocks. Times are milliseconds, and always come from the caller."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Clocks:
    left: tuple[int, ...]
    since: int | None
    """When the clock of the seat to move was started or will be, or None if it is stopped."""

    def read(self, to_move: int, now: int) -> tuple[int, ...]:
        spent = 0 if self.since is None else max(0, now - self.since)
        return self.set(to_move, max(0, self.left[to_move] - spent)).left

    def set(self, seat: int, left: int) -> "Clocks":
        return Clocks((*self.left[:seat], left, *self.left[seat + 1 :]), None)

    def started(self, now: int) -> "Clocks":
        return Clocks(self.left, now)

    def runs_out(self, to_move: int) -> int | None:
        return None if self.since is None else self.since + self.left[to_move]
