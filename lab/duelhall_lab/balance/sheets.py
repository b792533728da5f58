"""A run's tables as rows."""

from collections.abc import Iterator
from itertools import combinations, product

from duelhall_games import Json
from duelhall_lab.balance import findings
from duelhall_lab.balance.selfplay import Balance
from duelhall_lab.work.rates import Rate

FIGURES = ["games", "win_rate", "low", "high", "moving_average"]


def card_rows(work: Balance, bots: list[str]) -> list[Json]:
    """In the pool's order. A second bot adds its figures, and what the two together tell."""
    first, *others = work.tallies
    rows = [
        {"id": card["id"], "name": card["name"], **_figures(rate, average), "verdict": verdict}
        for card, (rate, average, verdict) in zip(
            work.rules["cards"], findings.standings(first), strict=True
        )
    ]
    for second in others:
        told = zip(
            rows, findings.standings(second), findings.diagnoses(first, second, bots), strict=True
        )
        for row, (rate, average, _), diagnosis in told:
            row |= {f"second_{name}": value for name, value in _figures(rate, average).items()}
            row["diagnosis"] = diagnosis
    return rows


def pair_rows(work: Balance, *, opposed: bool) -> Iterator[Json]:
    tally, ids = work.tallies[0], [card["id"] for card in work.rules["cards"]]
    averages, places = tally.averages(), range(tally.size)
    for one, other in product(places, places) if opposed else combinations(places, 2):
        cell = one, other + opposed * tally.size
        yield {
            "id": ids[one],
            "other": ids[other],
            **_figures(tally.rate(*cell), float(averages[cell])),
        }


def _figures(rate: Rate, average: float) -> Json:
    return dict(zip(FIGURES, (rate.games, rate.value, *rate.interval, average), strict=True))
