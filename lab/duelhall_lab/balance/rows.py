"""Turns a run's tallies into the rows of its CSV files."""

from collections.abc import Iterator
from itertools import combinations, product

from duelhall_games import Json
from duelhall_lab.balance import findings
from duelhall_lab.balance.state import BalanceState
from duelhall_lab.stats.rates import Rate

FIGURES = ["games", "win_rate", "low", "high", "moving_average"]


def card_rows(state: BalanceState, bots: list[str]) -> list[Json]:
    """Return a row for each card, in the pool's order. A second bot adds its own columns."""
    first, *others = state.tallies
    rows = [
        {"id": card["id"], "name": card["name"], **_figures(rate, average), "verdict": verdict}
        for card, (rate, average, verdict) in zip(
            state.rules["cards"], findings.standings(first), strict=True
        )
    ]
    for second in others:
        combined = zip(
            rows, findings.standings(second), findings.diagnoses(first, second, bots), strict=True
        )
        for row, (rate, average, _), diagnosis in combined:
            row |= {f"second_{name}": value for name, value in _figures(rate, average).items()}
            row["diagnosis"] = diagnosis
    return rows


def pair_rows(state: BalanceState, *, opposed: bool) -> Iterator[Json]:
    """Yield a row for each two cards on one side or, if `opposed`, on opposite sides."""
    tally, ids = state.tallies[0], [card["id"] for card in state.rules["cards"]]
    averages, indices = tally.averages(), range(tally.size)
    for one, other in product(indices, indices) if opposed else combinations(indices, 2):
        cell = one, other + opposed * tally.size
        yield {
            "id": ids[one],
            "other": ids[other],
            **_figures(tally.rate(*cell), float(averages[cell])),
        }


def _figures(rate: Rate, average: float) -> Json:
    return dict(zip(FIGURES, (rate.games, rate.value, *rate.interval, average), strict=True))
