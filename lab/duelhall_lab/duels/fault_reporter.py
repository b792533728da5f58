"""Reports the faults of a duel's bots to their authors, as `bot run` does."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from duelhall.faults import FaultLog, log
from duelhall_lab.duels.played import Played
from duelhall_lab.play.bots import Source, bot_name

# A broken line fails in every game, and the first few reports say all that there is to say.
_MAX_REPEATS = 3


class FaultReporter:
    """Logs each fault and saves its position in `folder`, but stops when one keeps recurring."""

    def __init__(self, sources: Sequence[Source], folder: Path | None) -> None:
        self._logs = [FaultLog(bot_name(source), folder) for source in sources]
        self._losses: Counter[tuple[int, str, str]] = Counter()

    def report(self, played: Played) -> None:
        for side, faults in zip(played.sides, played.faults, strict=True):
            for fault in faults:
                key = (side, fault.kind, fault.line)
                self._losses[key] += fault.loses
                if self._losses[key] <= _MAX_REPEATS:
                    self._logs[side].report(fault)
                elif self._losses[key] == _MAX_REPEATS + 1:
                    log.error("further faults like the last are only counted")
