"""Works out a season's marks: fitted strengths, head-to-head records and the Nash mixture."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from duelhall_games.matrix import solve_matrix
from duelhall_protocol.scoring import wilson_interval
from duelhall_server.ratings.marked_games import MarkedEntry, marked_entries
from duelhall_server.ratings.outcomes import OPPOSITE, Results
from duelhall_server.ratings.pairs import pair_weight
from duelhall_server.ratings.season_results import OutcomeCount, SeasonResults

if TYPE_CHECKING:
    from duelhall_server.ratings.bradley_terry import Fit

MAX_PLAYERS = 500

# In the mixture each pair has this many more games, at the score that the fit expects. That fills
# the gaps, and keeps one lucky game from looking like a circle.
_PRIOR_GAMES = 4

_PairOutcomes: TypeAlias = dict[tuple[int, int], Counter[str]]
"""Counts of outcomes, keyed by the indexes of two players in the fit, both ways round."""


@dataclass(frozen=True)
class Mark:
    """One player's mark: its fitted rating, and the ends of that rating's 95% interval."""

    place: int | None
    """Null for a player with too few games. Those come last."""

    name: str
    owner: str | None
    version: str | None
    games: int
    """The number of games that the figures rest on."""

    rating: float
    low: float
    high: float
    nash: float
    """Its share in the Nash mixture: the mix of players that no single player beats."""

    discarded_entries: list[str]
    """Its owner's bots that played this season, and were withdrawn or deleted."""

    discarded_versions: list[str]
    """The other labels under which it, or an entry that it replaced, has played."""

    discarded_games: int
    """The earlier games that `latest_versions` leaves out of `games`."""


@dataclass(frozen=True)
class HeadToHead(Results):
    """The results between two players, with Wilson's 95% interval for the share of points.

    A win is a match in which the first player finished ahead of the second.
    """

    players: list[str]
    """The two names. The figures are the first player's."""

    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Analysis:
    """A season's marks, best first, and the results between each two players who met."""

    standings: list[Mark]
    head_to_head: list[HeadToHead]
    left_out: int
    """How many players were over the limit. Those with the fewest games are left out."""

    min_games: int
    """How many games a player needs for a place."""

    seats: int


def analyse(season: SeasonResults, min_games: int) -> Analysis:
    """Return the season's marks, placing the listed players by the low end of their intervals.

    Everyone who played takes part in the fit, so who is listed changes nobody's figures.
    """
    everyone = sorted(marked_entries(season, min_games), key=lambda entry: -entry.games)
    entries = everyone[:MAX_PLAYERS]
    left_out = sum(entry.participant.is_listed for entry in everyone[MAX_PLAYERS:])
    listed = [index for index, entry in enumerate(entries) if entry.participant.is_listed]
    if not listed:
        return Analysis([], [], left_out, min_games, season.seats)
    records, successors = _pair_outcomes(entries, season.outcome_counts)
    fitted = _fit(entries, records, successors, season.seats)
    names = [entry.participant.name for entry in entries]
    listed.sort(key=lambda n: (entries[n].games < min_games, -fitted.lows[n], names[n]))
    placed = [index for index in listed if entries[index].games >= min_games]
    shares = _nash_shares(placed or listed, records, fitted)
    rows = [
        Mark(
            place=place if place <= len(placed) else None,
            name=names[n],
            owner=entries[n].participant.owner,
            version=entries[n].version or None,
            games=entries[n].games,
            rating=float(fitted.ratings[n]),
            low=float(fitted.lows[n]),
            high=float(fitted.highs[n]),
            nash=shares.get(n, 0),
            discarded_entries=entries[n].discarded_entries,
            discarded_versions=entries[n].discarded_versions,
            discarded_games=sum(entries[n].earlier.values()),
        )
        for place, n in enumerate(listed, 1)
    ]
    pairs = [
        _head_to_head([names[one], names[other]], records[one, other])
        for place, one in enumerate(listed, 1)
        for other in listed[place:]
        if (one, other) in records
    ]
    return Analysis(rows, pairs, left_out, min_games, season.seats)


def _pair_outcomes(
    entries: list[MarkedEntry], outcome_counts: Sequence[OutcomeCount]
) -> tuple[_PairOutcomes, dict[int, int]]:
    """Give each player of the fit an index, and count the outcomes between each pair.

    An entry's earlier games count as one more player. The second result maps each such player to
    its entry.
    """
    indexes: dict[tuple[int, str], int] = {}
    successors: dict[int, int] = {}
    for index, entry in enumerate(entries):
        indexes |= dict.fromkeys(entry.marked, index)
        if entry.earlier:
            indexes |= dict.fromkeys(entry.earlier, earlier := len(entries) + len(successors))
            successors[earlier] = index
    records: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for row in outcome_counts:
        one = indexes.get((row.account_id, row.version))
        other = indexes.get((row.opponent_id, row.opponent_version))
        if one is not None and other is not None:
            records[one, other][row.outcome] += row.games
            records[other, one][OPPOSITE[row.outcome]] += row.games
    return dict(records), successors


def _fit(
    entries: list[MarkedEntry], records: _PairOutcomes, successors: dict[int, int], seats: int
) -> "Fit":
    # These are slow to import, and a server may never be asked for marks.
    import numpy as np

    from duelhall_server.ratings.bradley_terry import fit

    owners = [entries[n].participant.owner_id for n in (*range(len(entries)), *successors.values())]
    points = np.zeros((len(owners), len(owners)))
    for pair, outcomes in records.items():
        points[pair] = _points(outcomes)
    return fit(points, owners, successors, pair_weight(seats))


def _points(outcomes: Counter[str]) -> float:
    return outcomes["win"] + outcomes["draw"] / 2


def _nash_shares(indexes: list[int], records: _PairOutcomes, fitted: "Fit") -> dict[int, float]:
    """Return each of those players' share in the mixture that no single player beats."""
    expected, no_games = fitted.expected().tolist(), Counter[str]()

    def score(one: int, other: int) -> float:
        outcomes = records.get((one, other), no_games)
        points: float = _points(outcomes) + _PRIOR_GAMES * expected[one][other]
        return points / (outcomes.total() + _PRIOR_GAMES)

    mixture = solve_matrix([[score(one, other) for other in indexes] for one in indexes]).rows
    return dict(zip(indexes, mixture, strict=True))


def _head_to_head(names: list[str], outcomes: Counter[str]) -> HeadToHead:
    games = outcomes.total()
    score = _points(outcomes) / games
    low, high = wilson_interval(score * games, games)
    return HeadToHead(**vars(Results.of(outcomes)), players=names, score=score, low=low, high=high)
