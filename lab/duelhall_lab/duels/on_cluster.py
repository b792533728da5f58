"""Plays a duel on a cluster. Each job is a few games, which a `DuelPool` of one worker plays."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from time import perf_counter

from duelhall_lab.duels.played import Played
from duelhall_lab.duels.pool import DuelPool
from duelhall_lab.duels.terms import Terms
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.bots import Source

# Far more than a task's overhead, and so little that an early stop wastes few games.
_TARGET_JOB_S = 0.5
_MAX_JOB_GAMES = 200

# A job's process serves only one run, so it keeps the bots loaded from job to job.
_pool: DuelPool | None = None


def play_on_cluster(
    terms: Terms, sources: Sequence[Source], names: Sequence[str], games: int, executor: JobExecutor
) -> Generator[Played, None, None]:
    size = 1

    def jobs() -> Iterator[Callable[[], tuple[list[Played], float]]]:
        start = 0
        while start < games:
            # The last jobs are smaller, so that all workers finish together.
            stop = start + min(size, 1 + (games - start - 1) // executor.max_pending)
            yield partial(_play_batch, terms, sources, names, range(start, stop))
            start = stop

    with executor:
        for batch, seconds in executor.run(jobs()):
            # Jobs grow fourfold at most, because one quick game says little about the next.
            fitting = 1 + int(_TARGET_JOB_S * len(batch) / seconds)
            size = min(_MAX_JOB_GAMES, 4 * len(batch), fitting)
            yield from batch


def _play_batch(
    terms: Terms, sources: Sequence[Source], names: Sequence[str], numbers: range
) -> tuple[list[Played], float]:
    """Return these games, and the seconds that they took."""
    global _pool
    _pool, started = _pool or DuelPool(terms, sources, names, 1), perf_counter()
    try:
        return list(_pool.play(numbers)), perf_counter() - started
    except BaseException:
        _pool.close()  # It may be in the middle of a game.
        _pool = None
        raise
