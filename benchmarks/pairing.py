"""Counts the games needed to rank 32 bots of known strength, by ladder and by random pairing."""

import heapq
import random
import statistics
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import count, islice
from typing import TypeAlias

from scipy.stats import spearmanr

from duelhall_server.ladders.pairing import Contender, meet, next_table
from duelhall_server.ratings.rules import FinishedMatch, RatedPlayer, RatingRecord, rate_match

BOTS = 32
GOAL = 0.95
MAX_GAMES = 8000
_MAX_WAIT_MS = 2000
_GAME_MS = (1000, 5000)
_TICK_MS = 250

Tables: TypeAlias = Iterator[Sequence[Contender]]
Method: TypeAlias = Callable[[list[Contender], random.Random], Tables]


def at_random(bots: list[Contender], rng: random.Random) -> Tables:
    while True:
        one, other = rng.sample(bots, 2)
        yield one, other


def as_a_ladder(bots: list[Contender], rng: random.Random, seats: int = 2) -> Tables:
    """Yield each table as its match ends. A bot plays one match at a time, so most are busy."""
    free, now, order = list(bots), 0, count()
    running: list[tuple[int, int, Sequence[Contender]]] = []
    while True:
        while table := next_table(bots, free, seats, now, _MAX_WAIT_MS):
            free = [bot for bot in free if bot not in table]
            ends = now + rng.randint(*_GAME_MS)
            heapq.heappush(running, (ends, next(order), meet(table, now, rng)))
        if running and running[0][0] <= now + _TICK_MS:
            now, _, ended = heapq.heappop(running)
            yield ended
            free += ended
        else:
            now += _TICK_MS


def games_needed(method: Method, spread: float, seed: int) -> int:
    """Return how many games it takes until the standings correlate with strength at `GOAL`.

    Strengths are normally distributed, with `spread` as the standard deviation.
    """
    rng = random.Random(seed)
    strengths = [rng.gauss(0, spread) for _ in range(BOTS)]
    bots = [Contender(number, number) for number in range(BOTS)]
    records, now = [RatingRecord()] * BOTS, datetime.now(UTC)
    for games, (one, other) in enumerate(islice(method(bots, rng), MAX_GAMES), 1):
        won = rng.random() < 1 / (1 + 10 ** ((strengths[other.id] - strengths[one.id]) / 400))
        sides = [RatedPlayer(bot.id, records[bot.id]) for bot in (one, other)]
        changes = rate_match(sides, FinishedMatch((1, 2) if won else (2, 1), "line", 30, now))
        for bot, change in zip((one, other), changes, strict=True):
            records[bot.id], bot.rating = change.after, change.after.rating
        places = [bot.rating.low for bot in bots]
        if games % 8 == 0 and spearmanr(places, strengths).statistic >= GOAL:
            return games
    return MAX_GAMES


def main() -> None:
    seeds = range(1_000_001, 1_000_201)
    for spread in (200, 400, 600):
        ours, theirs = (
            [games_needed(method, spread, seed) for seed in seeds]
            for method in (as_a_ladder, at_random)
        )
        for name, middle in (("median", statistics.median), ("mean", statistics.fmean)):
            print(
                f"sigma {spread}, {name}: {middle(ours):.0f} games against {middle(theirs):.0f}, "
                f"a ratio of {middle(ours) / middle(theirs):.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
