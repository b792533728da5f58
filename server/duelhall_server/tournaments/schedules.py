"""The rounds of a round robin, in which every player has the same number of games.

A running tournament's schedule is worked out again after a restart, so what these functions
return must never change.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count
from math import comb

from duelhall_server.tournaments.pairing import Table

# A small field plays every possible table, if that gives a player no more tables than this.
_MAX_TABLES_EACH = 12


def round_robin(seeds: Sequence[int], seats: int) -> list[list[Table]]:
    """Return rounds of tables in which everybody meets everybody, and no table comes twice.

    Pairs meet exactly once. At larger tables players meet about equally often.
    """
    if seats == 2:
        return list(_circle_rounds(seeds))
    size = len(seeds)
    if size < seats:
        return []
    is_small = comb(size - 1, seats - 1) <= _MAX_TABLES_EACH
    tables: dict[frozenset[int], Table] = {}
    for base in combinations(range(size), seats) if is_small else _base_tables(size, seats):
        for shift in range(size):
            table = tuple(seeds[(place + shift) % size] for place in base)
            tables.setdefault(frozenset(table), table)
    return _packed(tables.values())


def _circle_rounds(seeds: Sequence[int]) -> Iterator[list[Table]]:
    """Yield pairs by the circle method, so that players' first moves differ by one at most."""
    circle = list(seeds)
    pivot = circle.pop() if circle and len(circle) % 2 == 0 else None
    size = len(circle)
    for turn in range(size):
        facing = [
            (circle[(turn + gap) % size], circle[turn - gap]) for gap in range(1, size // 2 + 1)
        ]
        pairs: list[Table] = [
            (b, a) if place % 2 else (a, b) for place, (a, b) in enumerate(facing)
        ]
        if pivot is not None:
            pairs.append((pivot, circle[turn]) if turn % 2 else (circle[turn], pivot))
        yield pairs


def _base_tables(size: int, seats: int) -> Iterator[Table]:
    """Yield tables of places on a circle, until each distance lies between two places of one.

    Shifting such a table round the circle brings together all who are those distances apart.
    This is a greedy cyclic covering design.
    """
    meetings = Counter[int]()

    def distances(place: int, table: list[int]) -> list[int]:
        return [sign * (place - other) % size for other in table for sign in (1, -1)]

    def cost(place: int, table: list[int]) -> int:
        added = Counter(distances(place, table))
        return sum(
            (meetings[each] + more) ** 3 - meetings[each] ** 3 for each, more in added.items()
        )

    while unmet := [distance for distance in range(1, size) if not meetings[distance]]:
        table = [0]
        while len(table) < seats:
            free = [place for place in range(size) if place not in table]
            best = min(free if table[1:] else unmet, key=lambda place: cost(place, table))
            meetings.update(distances(best, table))
            table.append(best)
        yield tuple(table)


def _packed(tables: Iterable[Table]) -> list[list[Table]]:
    """Put each table in the first round in which all its players are free."""
    rounds: defaultdict[int, list[Table]] = defaultdict(list)
    busy: defaultdict[int, set[int]] = defaultdict(set)
    for table in tables:
        taken = set[int]().union(*(busy[player] for player in table))
        number = next(number for number in count() if number not in taken)
        rounds[number].append(table)
        for player in table:
            busy[player].add(number)
    return list(rounds.values())
