"""Measures how well ratings and marks find known strengths, for each number of seats."""

import statistics
from collections.abc import Iterable
from typing import NamedTuple

from benchmarks.season import Season

STRENGTHS = range(-460, 461, 40)
ROUNDS = 100


class Accuracy(NamedTuple):
    """Means over several seasons. Ratings are measured from the mean of their ladder."""

    order: float
    """The rank correlation between the live standings and the strengths."""

    slope: float
    """The rating points for each point of strength. It is 1 if the scale is Elo's."""

    deviation: float
    covered: float
    """The share of strengths that lie within two deviations of their ratings."""

    marks_order: float
    marks_covered: float
    """The share of strengths that lie within their marks' 95% intervals."""


def accuracy(seats: int, seeds: Iterable[int], rounds: int = ROUNDS) -> Accuracy:
    """Simulate a season for each seed, in which every bot plays `rounds` matches."""
    seasons = (_measure(Season(seed, seats), rounds) for seed in seeds)
    return Accuracy(*map(statistics.fmean, zip(*seasons, strict=True)))


def _measure(season: Season, rounds: int) -> Accuracy:
    bots = [season.enter(owner, strength) for owner, strength in enumerate(STRENGTHS)]
    for _ in range(rounds):
        season.play_round()
    live = {bot.strength: bot.record.rating for bot in bots}
    by_name = season.marks()
    marks = {bot.strength: by_name[bot.participant.name] for bot in bots}
    mean = statistics.fmean(each.rating for each in live.values())
    return Accuracy(
        _rank_correlation([each.low for each in live.values()]),
        statistics.linear_regression(STRENGTHS, [each.rating for each in live.values()]).slope,
        statistics.fmean(each.deviation for each in live.values()),
        statistics.fmean(
            abs(r.rating - mean - true) <= 2 * r.deviation for true, r in live.items()
        ),
        _rank_correlation([each.low for each in marks.values()]),
        statistics.fmean(mark.low <= 1500 + true <= mark.high for true, mark in marks.items()),
    )


def _rank_correlation(figures: list[float]) -> float:
    """Return Spearman's correlation between the figures and their positions in the list."""
    places = [sorted(figures).index(figure) for figure in figures]
    return statistics.correlation(range(len(figures)), places)


def main() -> None:
    print("seats" + "".join(f"{name:>15}" for name in Accuracy._fields))
    for seats in (2, 3, 4, 8):
        measured = accuracy(seats, range(1_000_001, 1_000_011))
        print(f"{seats:5}" + "".join(f"{each:15.3f}" for each in measured), flush=True)


if __name__ == "__main__":
    main()
