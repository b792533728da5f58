"""Tournament formats: who meets whom, and who is ahead, given the seeds and the games so far."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from duelhall_server.tournaments.pairing import Fixture, Pairing


class TournamentFormat(ABC):
    """The schedule and ranking of one tournament. A `decisive` format plays on after a tie."""

    decisive: ClassVar[bool]

    def __init__(self, seeds: Sequence[int], games: int, fixtures: Iterable[Fixture]) -> None:
        """`seeds` lists the players, best first, and `games` is the number for each pairing."""
        self.seeds = list(seeds)
        self._games = games
        self._fixtures: defaultdict[frozenset[int], list[Fixture]] = defaultdict(list)
        for fixture in fixtures:
            self.add(fixture)

    def add(self, fixture: Fixture) -> None:
        self._fixtures[frozenset((fixture.first, fixture.second))].append(fixture)

    def pairing(self, one: int, other: int) -> Pairing:
        fixtures = self._fixtures.get(frozenset((one, other)), [])
        return Pairing((one, other), fixtures, self._games, self.decisive)

    @abstractmethod
    def due(self) -> list[Pairing]:
        """Return the pairings whose next game can be played. It is empty when all is over."""

    @abstractmethod
    def rounds(self) -> Iterator[Sequence[tuple[int | None, int | None]]]:
        """Yield each round's pairs. None is a bye in round one, and later an unknown winner."""

    @abstractmethod
    def merits(self) -> dict[int, tuple[float, ...]]:
        """Return the figures that rank each player, most important first. Equals share a place."""

    @abstractmethod
    def reopen(self, fixture: Fixture) -> None:
        """Make the pairing of a voided game due again."""

    def knocked_out(self) -> set[int]:
        """Return the players who can go no further."""
        return set()

    def is_depended_on(self, fixture: Fixture) -> bool:
        """Return whether a later game was only played because of how this one ended."""
        return False


class RoundRobin(TournamentFormat):
    decisive = False

    def __init__(self, seeds: Sequence[int], games: int, fixtures: Iterable[Fixture]) -> None:
        super().__init__(seeds, games, fixtures)
        self._schedules: dict[int, list[tuple[int, int]]] = {player: [] for player in seeds}
        for pairs in self.rounds():
            for pair in pairs:
                for player in pair:
                    self._schedules[player].append(pair)
        self._reached = dict.fromkeys(seeds, 0)

    def rounds(self) -> Iterator[list[tuple[int, int]]]:
        """Yield the rounds by the circle method, so that players' first moves differ by one at
        most.
        """
        circle = list(self.seeds)
        pivot = circle.pop() if circle and len(circle) % 2 == 0 else None
        size = len(circle)
        for turn in range(size):
            facing = [
                (circle[(turn + gap) % size], circle[turn - gap]) for gap in range(1, size // 2 + 1)
            ]
            pairs = [(b, a) if place % 2 else (a, b) for place, (a, b) in enumerate(facing)]
            if pivot is not None:
                pairs.append((pivot, circle[turn]) if turn % 2 else (circle[turn], pivot))
            yield pairs

    def due(self) -> list[Pairing]:
        current = {player: self._current(player) for player in self.seeds}
        pairs = {pair for pair in current.values() if pair and current[pair[0]] == current[pair[1]]}
        earliest = sorted(pairs, key=lambda pair: (self._reached[pair[0]], pair))
        return [self.pairing(*pair) for pair in earliest]

    def reopen(self, fixture: Fixture) -> None:
        self._reached[fixture.first] = self._reached[fixture.second] = 0

    def merits(self) -> dict[int, tuple[float, ...]]:
        """Rank by points, then points among those level, Sonneborn-Berger score, and wins."""
        taken: dict[int, list[tuple[int, float]]] = {player: [] for player in self.seeds}
        for game in (game for games in self._fixtures.values() for game in games if game.counts):
            taken[game.first].append((game.second, game.points_of(game.first)))
            taken[game.second].append((game.first, game.points_of(game.second)))
        total = {player: sum(points for _, points in games) for player, games in taken.items()}
        return {
            player: (
                total[player],
                sum(points for rival, points in games if total[rival] == total[player]),
                sum(points * total[rival] for rival, points in games),
                sum(points == 1 for _, points in games),
            )
            for player, games in taken.items()
        }

    def _current(self, player: int) -> tuple[int, int] | None:
        """Return a player's first pairing that is not done."""
        schedule = self._schedules[player]
        while (place := self._reached[player]) < len(schedule):
            if not self.pairing(*schedule[place]).is_done:
                return schedule[place]
            self._reached[player] += 1
        return None


class Knockout(TournamentFormat):
    decisive = True

    def rounds(self) -> Iterator[list[tuple[int | None, int | None]]]:
        """Yield the rounds. The best seeds get the byes, and meet as late as they can."""
        order = [0]
        while len(order) < len(self.seeds):
            order = [seed for high in order for seed in (high, 2 * len(order) - 1 - high)]
        left = [self.seeds[seed] if seed < len(self.seeds) else None for seed in order]
        is_first = True
        while len(left) > 1:
            pairs = [self._by_seed(*pair) for pair in zip(left[::2], left[1::2], strict=True)]
            yield pairs
            left = [
                one if is_first and other is None else self.winner(one, other)
                for one, other in pairs
            ]
            is_first = False

    def winner(self, one: int | None, other: int | None) -> int | None:
        """Return who goes on, if that is decided. A lasting tie goes to `one`, the better seed."""
        if one is None or other is None or not (pairing := self.pairing(one, other)).is_done:
            return None
        return other if pairing.points[1] > pairing.points[0] else one

    def due(self) -> list[Pairing]:
        return [pairing for pairing in self._pairings() if not pairing.is_done]

    def reopen(self, fixture: Fixture) -> None:
        """Do nothing, as the bracket is worked out afresh each time."""

    def is_depended_on(self, fixture: Fixture) -> bool:
        players = {fixture.first, fixture.second}
        begun = [
            set(p.players) for p in self._pairings() if p.fixtures and players & set(p.players)
        ]
        return begun[-1] != players

    def merits(self) -> dict[int, tuple[float, ...]]:
        """Rank by being still in, and then by the round reached. The winner's is one past the
        final.
        """
        reached: dict[int | None, int] = {}
        for number, pairs in enumerate(self.rounds(), 1):
            reached |= {player: number for pair in pairs for player in pair}
            reached |= {self.winner(*pair): number + 1 for pair in pairs}
        out = self.knocked_out()
        return {player: (player not in out, reached.get(player, 1)) for player in self.seeds}

    def knocked_out(self) -> set[int]:
        decided = (pairing.players for pairing in self._pairings() if pairing.is_done)
        return {player for pair in decided for player in pair if player != self.winner(*pair)}

    def _pairings(self) -> list[Pairing]:
        pairs = (pair for pairs in self.rounds() for pair in pairs)
        return [self.pairing(a, b) for a, b in pairs if a is not None and b is not None]

    def _by_seed(self, one: int | None, other: int | None) -> tuple[int | None, int | None]:
        if one is None or other is None or self.seeds.index(one) < self.seeds.index(other):
            return one, other
        return other, one


FORMATS: dict[str, type[TournamentFormat]] = {"round-robin": RoundRobin, "knockout": Knockout}
