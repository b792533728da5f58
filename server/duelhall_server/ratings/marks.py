"""A season's marks: a fit over its games, with head-to-head records and the Nash mixture."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from duelhall_games.matrix import solve_matrix
from duelhall_server.ratings.marked_games import MarkedEntry, marked_entries
from duelhall_server.ratings.outcomes import OPPOSITE, Results
from duelhall_server.ratings.season_results import OutcomeCount, SeasonResults

if TYPE_CHECKING:
    from duelhall_server.ratings.bradley_terry import Fit

MOST_PLAYERS = 500

_Z = 1.96

# In the mixture each pair has this many more games, at the score that the fit expects. That fills
# the gaps, and keeps one lucky game from looking like a circle.
_EXPECTED_GAMES = 4

_Records: TypeAlias = dict[tuple[int, int], Counter[str]]
"""Outcomes by the numbers of two players of the fit, both ways round."""


@dataclass(frozen=True)
class Strength:
    place: int | None
    """Null for a player with too few games. Those come last."""

    name: str
    owner: str | None
    version: str | None
    games: int
    """Those that the figures rest on."""

    rating: float
    low: float
    high: float
    nash: float
    """Its share in the mixture of players that no single one beats."""

    discarded_entries: list[str]
    """Its owner's bots that played this season, and were withdrawn or deleted."""

    discarded_versions: list[str]
    """The other labels under which it, or an entry that it replaced, has played."""

    discarded_games: int
    """The earlier games that `latest_versions` leaves out of `games`."""


@dataclass(frozen=True)
class HeadToHead(Results):
    players: list[str]
    """The figures are the first one's."""

    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Analysis:
    standings: list[Strength]
    head_to_head: list[HeadToHead]
    left_out: int
    """Players past the limit, who are those with the fewest games."""

    min_games: int
    """How many games a player needs for a place."""


def analyse(season: SeasonResults, min_games: int) -> Analysis:
    """Places the listed players by the low end of their strength's interval.

    Everyone who played takes part in the fit, so who is listed changes nobody's figures.
    """
    everyone = sorted(marked_entries(season, min_games), key=lambda entry: -entry.games)
    entries = everyone[:MOST_PLAYERS]
    left_out = sum(entry.participant.is_listed for entry in everyone[MOST_PLAYERS:])
    listed = [number for number, entry in enumerate(entries) if entry.participant.is_listed]
    if not listed:
        return Analysis([], [], left_out, min_games)
    records, successors = _records(entries, season.tallies)
    fitted = _fit(entries, records, successors)
    names = [entry.participant.name for entry in entries]
    listed.sort(key=lambda n: (entries[n].games < min_games, -fitted.lows[n], names[n]))
    placed = [number for number in listed if entries[number].games >= min_games]
    shares = _nash(placed or listed, records, fitted)
    rows = [
        _strength(place if place <= len(placed) else None, entries[n], fitted, n, shares.get(n, 0))
        for place, n in enumerate(listed, 1)
    ]
    pairs = [
        _head_to_head([names[one], names[other]], records[one, other])
        for place, one in enumerate(listed, 1)
        for other in listed[place:]
        if (one, other) in records
    ]
    return Analysis(rows, pairs, left_out, min_games)


def _records(
    entries: list[MarkedEntry], tallies: Sequence[OutcomeCount]
) -> tuple[_Records, dict[int, int]]:
    """Numbers the players of the fit, and counts the outcomes between them.

    An entry's earlier games are one more player. The second result gives each such one's entry.
    """
    numbers: dict[tuple[int, str], int] = {}
    successors: dict[int, int] = {}
    for number, entry in enumerate(entries):
        numbers |= dict.fromkeys(entry.marked, number)
        if entry.earlier:
            numbers |= dict.fromkeys(entry.earlier, earlier := len(entries) + len(successors))
            successors[earlier] = number
    records: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for tally in tallies:
        one = numbers.get((tally.account_id, tally.version))
        other = numbers.get((tally.opponent_id, tally.opponent_version))
        if one is not None and other is not None:
            records[one, other][tally.outcome] += tally.games
            records[other, one][OPPOSITE[tally.outcome]] += tally.games
    return dict(records), successors


def _fit(entries: list[MarkedEntry], records: _Records, successors: dict[int, int]) -> "Fit":
    # Slow to import, and a server may never be asked.
    import numpy as np

    from duelhall_server.ratings.bradley_terry import fit

    owners = [entries[n].participant.owner_id for n in (*range(len(entries)), *successors.values())]
    points = np.zeros((len(owners), len(owners)))
    for pair, outcomes in records.items():
        points[pair] = _points(outcomes)
    return fit(points, owners, successors)


def _points(outcomes: Counter[str]) -> float:
    return outcomes["win"] + outcomes["draw"] / 2


def _nash(numbers: list[int], records: _Records, fitted: "Fit") -> dict[int, float]:
    expected, none = fitted.expected().tolist(), Counter[str]()

    def score(one: int, other: int) -> float:
        outcomes = records.get((one, other), none)
        points: float = _points(outcomes) + _EXPECTED_GAMES * expected[one][other]
        return points / (outcomes.total() + _EXPECTED_GAMES)

    mixture = solve_matrix([[score(one, other) for other in numbers] for one in numbers]).rows
    return dict(zip(numbers, mixture, strict=True))


def _strength(
    place: int | None, entry: MarkedEntry, fitted: "Fit", number: int, nash: float
) -> Strength:
    return Strength(
        place,
        entry.participant.name,
        entry.participant.owner,
        entry.version or None,
        entry.games,
        rating=float(fitted.ratings[number]),
        low=float(fitted.lows[number]),
        high=float(fitted.highs[number]),
        nash=nash,
        discarded_entries=entry.discarded_entries,
        discarded_versions=entry.discarded_versions,
        discarded_games=sum(entry.earlier.values()),
    )


def _head_to_head(names: list[str], outcomes: Counter[str]) -> HeadToHead:
    """Adds Wilson's 95% interval to a pair's record. Draws only make it more cautious."""
    games = outcomes.total()
    score = _points(outcomes) / games
    centre = (score * games + _Z**2 / 2) / (games + _Z**2)
    margin = _Z * math.sqrt(games * score * (1 - score) + _Z**2 / 4) / (games + _Z**2)
    low, high = max(0, centre - margin), min(1, centre + margin)
    return HeadToHead(**vars(Results.of(outcomes)), players=names, score=score, low=low, high=high)
