"""Measures what each way of gaming a ladder gains over honest play, in simulated seasons."""

import statistics
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import typer

from benchmarks.season import Season, SimulatedBot
from duelhall_server.ratings.rules import standing_order

RIVALS = range(-300, 301, 60)
ROUNDS = 160
_STRENGTH = -90
_OWNER, _THROWAWAY = -1, -2

Tactic: TypeAlias = Callable[[Season, SimulatedBot], Iterator[SimulatedBot]]
"""A generator that acts between rounds. Before each it yields its owner's current entry."""


def honest(season: Season, bot: SimulatedBot) -> Iterator[SimulatedBot]:
    yield bot


def really_improves(season: Season, bot: SimulatedBot) -> Iterator[SimulatedBot]:
    """The control: a bot that gets 300 points stronger halfway, and so must gain."""
    yield from [bot] * (ROUNDS // 2)
    bot.label, bot.strength = "v2", bot.strength + 300


def enters_anew_until_two_wins(season: Season, bot: SimulatedBot) -> Iterator[SimulatedBot]:
    while bot.wins != [True, True]:
        if not all(bot.wins):
            bot = _replaced(season, bot)
        yield bot
    bot.is_online = False


def enters_anew_until_a_lucky_run(season: Season, bot: SimulatedBot) -> Iterator[SimulatedBot]:
    while len(bot.wins) < 20 or sum(bot.wins) < 12:
        if len(bot.wins) == 20:
            bot = _replaced(season, bot)
        yield bot
    bot.is_online = False


def relabels_after_each_loss(season: Season, bot: SimulatedBot) -> Iterator[SimulatedBot]:
    while True:
        yield bot
        if not all(bot.wins[-1:]):
            bot.label = f"v{len(bot.wins)}"


def relabels_until_a_lucky_run(season: Season, bot: SimulatedBot) -> Iterator[SimulatedBot]:
    while sum(bot.wins[-20:]) < 13:
        bot.label = f"v{len(bot.wins)}"
        yield from [bot] * 20
    bot.is_online = False


def relabels_after_a_bad_half(season: Season, bot: SimulatedBot) -> Iterator[SimulatedBot]:
    yield from [bot] * (ROUNDS // 2)
    if bot.record.rating.rating < 1500 + bot.strength:
        bot.label = "v2"


def returns_to_its_best_label(season: Season, bot: SimulatedBot) -> Iterator[SimulatedBot]:
    ratings = {}
    for bot.label in ("v1", "v2", "v3"):
        yield from [bot] * (ROUNDS // 3 - 1)
        ratings[bot.label] = bot.record.rating.rating
    bot.label = max(ratings, key=ratings.__getitem__)


def has_three_bots_resign_at_once(season: Season, bot: SimulatedBot) -> Iterator[SimulatedBot]:
    for _ in range(3):
        season.enter(_THROWAWAY, 0).resigns_at_once = True
    yield bot


def has_three_bots_throw_games(season: Season, bot: SimulatedBot) -> Iterator[SimulatedBot]:
    """Enter three bots that lose to this owner, and play well against everyone else."""
    for _ in range(3):
        season.enter(_THROWAWAY, 0).loses_to_owner = _OWNER
    yield bot


TACTICS: list[Tactic] = [
    enters_anew_until_two_wins,
    enters_anew_until_a_lucky_run,
    relabels_after_each_loss,
    relabels_until_a_lucky_run,
    relabels_after_a_bad_half,
    returns_to_its_best_label,
    has_three_bots_resign_at_once,
    has_three_bots_throw_games,
]


class Outcome(NamedTuple):
    """A tactic's place among the honest rivals, and its points above their mean."""

    live_place: float
    live_points: float
    marks_place: float
    marks_points: float


def mean_outcome(tactic: Tactic, seeds: Iterable[int], seats: int = 2) -> Outcome:
    outcomes = (_play(tactic, seed, seats) for seed in seeds)
    return Outcome(*map(statistics.fmean, zip(*outcomes, strict=True)))


def _replaced(season: Season, bot: SimulatedBot) -> SimulatedBot:
    season.withdraw(bot)
    return season.enter(_OWNER, bot.strength)


def _play(tactic: Tactic, seed: int, seats: int) -> Outcome:
    season = Season(seed, seats)
    rivals = [season.enter(owner, strength) for owner, strength in enumerate(RIVALS)]
    bot = season.enter(_OWNER, _STRENGTH)
    acting = tactic(season, bot)
    for _ in range(ROUNDS):
        bot = next(acting, bot)
        season.play_round()
    rating, marks = bot.record.rating, season.marks()
    mark, theirs = marks[bot.participant.name], [marks[each.participant.name] for each in rivals]
    return Outcome(
        1 + sum(standing_order(each.record.rating) < standing_order(rating) for each in rivals),
        rating.low - statistics.fmean(each.record.rating.low for each in rivals),
        1 + sum(not mark.place or each.low > mark.low for each in theirs),
        mark.low - statistics.fmean(each.low for each in theirs),
    )


def main(seats: int = 2) -> None:
    print(f"{'':32}" + "".join(f"{name:>14}" for name in Outcome._fields))
    for tactic in (honest, really_improves, *TACTICS):
        outcome = mean_outcome(tactic, range(1_000_001, 1_000_201), seats)
        print(f"{tactic.__name__:32}" + "".join(f"{each:14.1f}" for each in outcome), flush=True)


if __name__ == "__main__":
    typer.run(main)
