"""More than one number for a season: head to head, a fit over all games, and the Nash mixture."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from duelhall_games.matrix import solve_matrix
from duelhall_server.storage import standings as stored
from duelhall_server.storage.standings import Standing, Tally
from duelhall_server.storage.summaries import OTHER_SIDE, Results

MOST_PLAYERS = 500

_Z = 1.96
_POINTS = {"win": 1, "draw": 0.5, "loss": 0}

# In the mixture each pair has this many more games, at the score that the fit expects. That fills
# the gaps, and keeps one lucky game from looking like a circle.
_EXPECTED_GAMES = 4


@dataclass(frozen=True)
class Strength:
    name: str
    owner: str | None
    version: str | None
    games: int
    rating: float
    low: float
    high: float
    nash: float
    """Its share in the mixture of players that no single one beats."""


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


def analyse(db: Connection, season: int, until: datetime | None, latest_versions: bool) -> Analysis:
    everyone = stored.standings(db, season, until)
    busiest = sorted(everyone, key=lambda account_id: -everyone[account_id].games)[:MOST_PLAYERS]
    if not busiest:
        return Analysis([], [], 0)
    players = {account_id: everyone[account_id] for account_id in busiest}
    records, successors = _records(players, stored.tallies(db, season, until), latest_versions)
    strengths = _strengths(list(players.values()), records, successors)
    best_first = sorted(
        range(len(players)), key=lambda n: (-strengths[n].rating, strengths[n].name)
    )
    pairs = [
        _head_to_head([strengths[one].name, strengths[other].name], records[one, other])
        for place, one in enumerate(best_first)
        for other in best_first[place + 1 :]
        if (one, other) in records
    ]
    return Analysis([strengths[n] for n in best_first], pairs, len(everyone) - len(players))


def _records(
    players: dict[int, Standing], tallies: list[Tally], latest_versions: bool
) -> tuple[dict[tuple[int, int], Counter[str]], dict[int, int]]:
    """Outcomes by the numbers of two players, both ways round; and each old player's successor.

    With `latest_versions`, an account's earlier versions together are one more player.
    """
    numbers = {account_id: number for number, account_id in enumerate(players)}
    earlier: dict[int, int] = {}

    def number_of(account_id: int, version: str) -> int:
        if latest_versions and version != (players[account_id].version or ""):
            return earlier.setdefault(numbers[account_id], len(numbers) + len(earlier))
        return numbers[account_id]

    records: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for tally in tallies:
        if tally.account_id in numbers and tally.opponent_id in numbers:
            one = number_of(tally.account_id, tally.version)
            other = number_of(tally.opponent_id, tally.opponent_version)
            records[one, other][tally.outcome] += tally.games
            records[other, one][OTHER_SIDE[tally.outcome]] += tally.games
    return dict(records), {old: new for new, old in earlier.items()}


def _strengths(
    players: list[Standing],
    records: dict[tuple[int, int], Counter[str]],
    successors: dict[int, int],
) -> list[Strength]:
    # Slow to import, and a server may never be asked.
    import numpy as np

    from duelhall_server.ladders.fit import fit

    ranked = len(players)
    points = np.zeros((ranked + len(successors),) * 2)
    for pair, outcomes in records.items():
        points[pair] = sum(_POINTS[outcome] * count for outcome, count in outcomes.items())
    fitted, games = fit(points, ranked, successors), points + points.T
    scores = points[:ranked, :ranked] + _EXPECTED_GAMES * fitted.expected()
    mixture = solve_matrix((scores / (games[:ranked, :ranked] + _EXPECTED_GAMES)).tolist()).rows
    margins = (_Z * fitted.deviations).tolist()
    return [
        Strength(
            *(player.name, player.owner, player.version, round(games[number].sum())),
            *(rating, rating - margins[number], rating + margins[number], mixture[number]),
        )
        for number, (player, rating) in enumerate(
            zip(players, fitted.ratings.tolist(), strict=True)
        )
    ]


def _head_to_head(names: list[str], outcomes: Counter[str]) -> HeadToHead:
    """With Wilson's 95% interval, which draws only make more cautious."""
    games = outcomes.total()
    score = (outcomes["win"] + outcomes["draw"] / 2) / games
    centre = (score * games + _Z**2 / 2) / (games + _Z**2)
    margin = _Z * math.sqrt(games * score * (1 - score) + _Z**2 / 4) / (games + _Z**2)
    low, high = max(0, centre - margin), min(1, centre + margin)
    return HeadToHead(**vars(Results.of(outcomes)), players=names, score=score, low=low, high=high)
