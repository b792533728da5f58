"""The most and the least that one turn may cost, worked out from outside the server."""

import math

from tests.simulation.guarantees import Guarantee

HEALTHY_COMMIT_MS = 250
FREEZE_NOTICED_MS = 200


class TurnModel:
    def __init__(self, left, movers, began):
        self.left = left
        """By seat, as stored when the turn began."""

        self.awaited = set(movers)
        self.settled = {}
        """The stored clock of each seat that has moved or left in this turn."""

        self.began = began
        """No clock may run before this."""

        self._missed = set()
        """The awaited seats that have not come back since a restart."""

        self.shown_at = None
        """When a client was shown it. From then on the clocks must run, unless something fails."""

        self._stops = []

    def restart(self, pause_ends):
        self.began, self.shown_at, self._stops = pause_ends, None, []
        self._missed = set(self.awaited)

    def resume(self, seat, now):
        """Record that a restart pause need not wait for that seat any more."""
        if self._missed == {seat}:
            self.began = min(self.began, now)
        self._missed.discard(seat)

    def settle(self, seat, clock_ms, now):
        self.settled[seat] = clock_ms
        self.awaited.discard(seat)
        self.resume(seat, now)

    def extend_grace(self, until):
        if self.shown_at is not None:
            self.shown_at = max(self.shown_at, until)

    def stop(self, since):
        """Record that a mover has moved. The caller sets the end of the stop after the commit."""
        self._stops.append(stop := [since, math.inf])
        return stop

    def min_charge(self, sent, commits):
        """Return the least to charge. No clock runs while a slow commit stalls play.

        Nor does it while another seat's entry is stored, which may be in any commit.
        """
        healthy_ms = 0 if self.settled else HEALTHY_COMMIT_MS
        stalled = sum(
            max(0, min(answered, sent) - max(asked + healthy_ms, self.shown_at))
            for asked, answered in commits
        )
        return max(0, sent - self.shown_at - stalled)

    def max_charge(self, now):
        spent, reached = 0, self.began
        for since, until in [*sorted(self._stops), (now, now)]:
            spent += max(0, min(since, now) - reached)
            reached = max(reached, until)
        return spent

    def check_charge(self, clocks, awaited, now, least=0, *, stored=True):
        """Check `clocks`, which go by seat.

        A state may show a clock that runs while a move is being stored. The log may not.
        """
        most = self.max_charge(now) if stored else max(0, now - self.began)
        for seat, after in clocks.items():
            before = self.left[seat] if seat in awaited else self.settled.get(seat, self.left[seat])
            low, high = (least, min(most, before)) if seat in awaited else (0, 0)
            charged = before - after
            Guarantee.CLOCKS.check(low <= charged <= high, f"seat {seat}", charged, (low, high))
