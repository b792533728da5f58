"""Scores one bot against another."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground, Player, lots, play, points, seed_for
from duelhall_lab.work.rates import Rate

_LOT = 10


def spar(
    ground: Ground, pairs: Sequence[tuple[Player, Player]], games: int, seed: int, crew: Crew
) -> Iterator[Rate]:
    """The first one's score in each pair. All get the same deals, each from both seats."""
    parts = list(lots(0, games, _LOT))
    scores = crew.run(partial(_points, ground, *pair, seed, lot) for pair in pairs for lot in parts)
    for _ in pairs:
        yield Rate(sum(islice(scores, len(parts))), games)


def _points(ground: Ground, one: Player, other: Player, seed: int, numbers: range) -> float:
    total = 0.0
    for number in numbers:
        deal, seat = seed_for(seed, number // 2), number % 2
        players = [other, one] if seat else [one, other]
        total += points(play(ground, players, ground.random_decks(deal + 1), deal).result, seat)
    return total
