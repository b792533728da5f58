"""Pairs one round of a Swiss tournament, from the scores and the earlier rounds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, groupby, product
from random import Random

from duelhall_server.tournaments.pairing import Table, rotated

# Nobody is to move first more than this many times more, or less, than second.
_MAX_SEAT_LEAD = 2
_TIE_BREAK_RANGE = 2**24
# How many places from a neighbour in the standings, or from the ideal rival, count as near.
_NEAR = 12


def pair_round(
    scores: Mapping[int, float], earlier: Sequence[Sequence[Table]], seats: int, games: int
) -> list[Table]:
    """Return the next round's tables, best first. Whoever is at none of them has a bye.

    `scores` has every player, in the order of their seeds. The list is empty if the round would
    have to repeat a table or a bye.
    """
    field = _Field(scores, earlier, seats, games)
    tables = field.matched_pairs() if seats == 2 else field.grouped_tables()
    return [field.seated(table) for table in sorted(sorted(table) for table in tables)]


class _Field:
    """The players and their past. A player is known here by its place, with 0 for the leader."""

    def __init__(
        self,
        scores: Mapping[int, float],
        earlier: Sequence[Sequence[Table]],
        seats: int,
        games: int,
    ) -> None:
        self._accounts = sorted(scores, key=lambda account: -scores[account])
        self._size, self._seats = len(scores), seats
        # Whole numbers, as a draw with one rival is the smallest part of a point.
        self._scores = [round(scores[account] * 2 * (seats - 1)) for account in self._accounts]
        places = {account: place for place, account in enumerate(self._accounts)}
        tables = [tuple(map(places.__getitem__, table)) for each in earlier for table in each]
        self._played = {frozenset(table) for table in tables}
        self._meetings = Counter(
            pair for table in tables for pair in combinations(sorted(table), 2)
        )
        rounds_played = Counter(place for table in tables for place in table)
        self._without_bye = [p for p in range(self._size) if rounds_played[p] == len(earlier)]
        # Whole rotations of a table favour nobody, so only the games beyond them count.
        self._extra_games = range(games % seats)
        self._seat_uses = Counter(
            (place, seat)
            for table, game in product(tables, self._extra_games)
            for seat, place in enumerate(rotated(table, game))
        )
        self._last_seat = {place: seat for table in tables for seat, place in enumerate(table)}
        self._rng = Random(len(earlier))

    def matched_pairs(self) -> list[list[int]]:
        """Return the best pairs of players who have not met, if all but one can be paired.

        What counts, in order: a bounded lead in first moves, a bye for the lowest player, close
        scores, opposite needs for a seat, and the top half of a score group against its bottom.
        """
        scores, bye = self._scores, self._size
        leads = [self._seat_uses[p, 0] - self._seat_uses[p, 1] for p in range(self._size)]
        half_group = {score: len(list(group)) // 2 for score, group in groupby(scores)}
        costs: dict[tuple[int, int], tuple[int, ...]] = {}
        far = set()
        for high, low in combinations(range(self._size), 2):
            if (high, low) not in self._meetings:
                gap = scores[high] - scores[low]
                clash = min(abs(leads[high]), abs(leads[low])) * (leads[high] * leads[low] > 0)
                off_fold = low - high - (0 if gap else half_group[scores[high]])
                costs[high, low] = (clash >= _MAX_SEAT_LEAD, 0, gap**2, clash > 0, off_fold**2)
                if min(low - high, abs(off_fold)) > _NEAR:
                    far.add((high, low))
        if self._size % 2:
            costs |= {(place, bye): (0, bye - place, 0, 0, 0) for place in self._without_bye}
        # The library blocks all other threads while it works, and near pairs alone take it a
        # fraction of the time. They nearly always suffice.
        near = {pair: cost for pair, cost in costs.items() if pair not in far}
        pairs = _cheapest_matching(near, self._rng)
        if 2 * len(pairs) < self._size or any(costs[pair][0] for pair in pairs):
            pairs = _cheapest_matching(costs, self._rng)
        return (
            [[*pair] for pair in pairs if bye not in pair] if 2 * len(pairs) >= self._size else []
        )

    def grouped_tables(self) -> list[list[int]]:
        """Return tables of three or more, with few repeated meetings and then close scores.

        No matching can find the best such tables. This starts from the order of the standings,
        and swaps two players for as long as that helps.
        """
        spare = self._size % self._seats
        if len(self._without_bye) < spare:
            return []
        byes = self._without_bye[::-1][:spare]
        playing = [place for place in range(self._size) if place not in byes]
        count = len(playing) // self._seats
        if self._played:
            tables = [playing[n * self._seats : (n + 1) * self._seats] for n in range(count)]
        else:
            tables = [playing[n::count] for n in range(count)]
        costs = self._meeting_costs()
        while sum(self._swap(one, other, costs) for one, other in combinations(tables, 2)):
            pass
        return [] if any(frozenset(table) in self._played for table in tables) else tables

    def seated(self, table: Sequence[int]) -> Table:
        """Return a table's accounts, each in a seat that it has had least, and not last time."""
        seats = self._seats
        costs: dict[tuple[int, int], tuple[int, ...]] = {
            (seat, seats + index): (
                sum(self._seat_uses[place, (seat - game) % seats] for game in self._extra_games),
                self._last_seat.get(place) == seat,
            )
            for seat in range(seats)
            for index, place in enumerate(table)
        }
        by_seat = _cheapest_matching(costs, self._rng)
        return tuple(self._accounts[table[index - seats]] for _, index in by_seat)

    def _meeting_costs(self) -> list[list[int]]:
        """Return what it costs to seat each two players together. A repeat outweighs all gaps."""
        scores = self._scores
        repeat = self._size * self._seats * (scores[0] - scores[-1]) ** 2 + 1
        costs = [[(one - other) ** 2 for other in scores] for one in scores]
        for (one, other), times in self._meetings.items():
            costs[one][other] = costs[other][one] = costs[one][other] + repeat * times**2
        return costs

    def _swap(self, one: list[int], other: list[int], costs: list[list[int]]) -> bool:
        """Make the best swap between two tables, if any helps. Return whether one did."""

        def repeats(*tables: list[int]) -> int:
            return sum(frozenset(table) in self._played for table in tables)

        gain = {
            place: sum(costs[place][p] for p in own) - sum(costs[place][p] for p in new)
            for own, new in ((one, other), (other, one))
            for place in own
        }
        swaps = [(gain[a] + gain[b] + 2 * costs[a][b], a, b) for a, b in product(one, other)]
        before = repeats(one, other)
        for saved, a, b in sorted(swaps, reverse=True):
            if saved <= 0 and not before:
                break
            swapped = [b if p == a else p for p in one], [a if p == b else p for p in other]
            if (repeats(*swapped), -saved) < (before, 0):
                one[:], other[:] = swapped
                return True
        return False


def _cheapest_matching(
    costs: Mapping[tuple[int, int], tuple[int, ...]], rng: Random
) -> list[tuple[int, int]]:
    """Return as many disjoint pairs as possible, at the lowest cost, in ascending order.

    Each part of a cost outweighs all the later ones. A last, random part leaves one best answer,
    so that the answer does not depend on how the library breaks ties.
    """
    import rustworkx

    if not costs:
        return []
    most_pairs = max(map(max, costs)) // 2 + 1
    weights = [int(rng.random() * _TIE_BREAK_RANGE) for _ in costs]
    scale = most_pairs * _TIE_BREAK_RANGE
    for part in reversed(list(zip(*costs.values(), strict=True))):
        worst = max(part)
        weights = [w + (worst - cost) * scale for w, cost in zip(weights, part, strict=True)]
        scale *= most_pairs * worst + 1
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(
        [(*pair, weight) for pair, weight in zip(costs, weights, strict=True)]
    )
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matching)
