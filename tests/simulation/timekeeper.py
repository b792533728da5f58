"""The most and the least that one turn may cost, judged from outside the server."""

import math

from tests.simulation.promises import Promise

HEALTHY_COMMIT_MS = 250
FREEZE_NOTICED_MS = 200


class Turn:
    def __init__(self, left, mover, began):
        self.left = left
        """By seat, as stored when the turn began."""

        self.mover = mover
        self.began = began
        """The clock may not run before this."""

        self.paused = False
        self.heard = None
        """From then on it must run, unless storage fails or the server stops."""

        self._stops = []

    def restart(self, pause_ends):
        self.began, self.paused, self.heard, self._stops = pause_ends, True, None, []

    def resume(self, now):
        if self.paused:
            self.began, self.paused = min(self.began, now), False

    def excuse(self, until):
        if self.heard is not None:
            self.heard = max(self.heard, until)

    def stop(self, since):
        """The mover has done their part. The caller sets the stop's end when storage has too."""
        self._stops.append(stop := [since, math.inf])
        return stop

    def least(self, sent, commits):
        """No clock runs while a commit, of any match, takes longer than a healthy one."""
        stalled = sum(
            max(0, min(answered, sent) - max(asked + HEALTHY_COMMIT_MS, self.heard))
            for asked, answered in commits
        )
        return max(0, sent - self.heard - stalled)

    def most(self, now):
        spent, reached = 0, self.began
        for since, until in [*sorted(self._stops), (now, now)]:
            spent += max(0, min(since, now) - reached)
            reached = max(reached, until)
        return spent

    def check_charge(self, clocks, now, least=0, *, stored=True):
        """A state may show a clock that runs while a move is being stored. The log may not."""
        most = self.most(now) if stored else max(0, now - self.began)
        for seat, (before, after) in enumerate(zip(self.left, clocks, strict=True)):
            low, high = (least, min(most, before)) if seat == self.mover else (0, 0)
            charged = before - after
            Promise.CLOCKS.check(low <= charged <= high, f"seat {seat}", charged, (low, high))
