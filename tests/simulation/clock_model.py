"""The most and the least that one turn may cost, worked out from outside the server."""

import math

from tests.simulation.guarantees import Guarantee

HEALTHY_COMMIT_MS = 250
FREEZE_NOTICED_MS = 200


class TurnModel:
    def __init__(self, left, mover, began):
        self.left = left
        """By seat, as stored when the turn began."""

        self.mover = mover
        self.began = began
        """The clock may not run before this."""

        self.paused = False
        self.shown_at = None
        """When a client was shown it. From then on the clock must run, unless something fails."""

        self._stops = []

    def restart(self, pause_ends):
        self.began, self.paused, self.shown_at, self._stops = pause_ends, True, None, []

    def resume(self, now):
        if self.paused:
            self.began, self.paused = min(self.began, now), False

    def extend_grace(self, until):
        if self.shown_at is not None:
            self.shown_at = max(self.shown_at, until)

    def stop(self, since):
        """Record that the mover has moved. The caller sets the end of the stop after the commit."""
        self._stops.append(stop := [since, math.inf])
        return stop

    def min_charge(self, sent, commits):
        """Return the least to charge. No clock runs while a slow commit stalls play."""
        stalled = sum(
            max(0, min(answered, sent) - max(asked + HEALTHY_COMMIT_MS, self.shown_at))
            for asked, answered in commits
        )
        return max(0, sent - self.shown_at - stalled)

    def max_charge(self, now):
        spent, reached = 0, self.began
        for since, until in [*sorted(self._stops), (now, now)]:
            spent += max(0, min(since, now) - reached)
            reached = max(reached, until)
        return spent

    def check_charge(self, clocks, now, least=0, *, stored=True):
        """A state may show a clock that runs while a move is being stored. The log may not."""
        most = self.max_charge(now) if stored else max(0, now - self.began)
        for seat, (before, after) in enumerate(zip(self.left, clocks, strict=True)):
            low, high = (least, min(most, before)) if seat == self.mover else (0, 0)
            charged = before - after
            Guarantee.CLOCKS.check(low <= charged <= high, f"seat {seat}", charged, (low, high))
