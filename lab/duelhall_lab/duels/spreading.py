"""A duel on a cluster. Each job is a few games, played by a `Pool` as they would be here."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from time import perf_counter

from duelhall_lab.duels.contestant import Source
from duelhall_lab.duels.played import Played
from duelhall_lab.duels.pool import Pool
from duelhall_lab.duels.terms import Terms
from duelhall_lab.work.crew import Crew

# Far more than a task costs, and so little that an early stop wastes few games.
_JOB_SECONDS = 0.5
_MOST_GAMES = 200

# A cluster's process serves one run, and so loads its bots once.
_pool: Pool | None = None


def on_cluster(
    terms: Terms, sources: Sequence[Source], names: Sequence[str], games: int, crew: Crew
) -> Generator[Played, None, None]:
    size = 1

    def jobs() -> Iterator[Callable[[], tuple[list[Played], float]]]:
        start = 0
        while start < games:
            # The last jobs are smaller, so that all workers finish together.
            stop = start + min(size, 1 + (games - start - 1) // crew.appetite)
            yield partial(_play, terms, sources, names, range(start, stop))
            start = stop

    with crew:
        for lot, seconds in crew.run(jobs()):
            # One quick game says little about the next.
            size = min(_MOST_GAMES, 4 * len(lot), 1 + int(_JOB_SECONDS * len(lot) / seconds))
            yield from lot


def _play(
    terms: Terms, sources: Sequence[Source], names: Sequence[str], numbers: range
) -> tuple[list[Played], float]:
    global _pool
    # After an error it may be in the middle of a game, so it is kept only if all went well.
    pool, _pool, started = _pool or Pool(terms, sources, names, 1), None, perf_counter()
    try:
        lot = list(pool.play(numbers))
    except BaseException:
        pool.close()
        raise
    _pool = pool
    return lot, perf_counter() - started
