"""Tournament formats: who meets whom, and who is ahead, given the seeds and the games so far."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from math import comb
from typing import ClassVar

from duelhall_server.tournaments.pairing import Fixture, Pairing, Table, total
from duelhall_server.tournaments.schedules import round_robin
from duelhall_server.tournaments.swiss_pairing import pair_round


class TournamentFormat(ABC):
    """The schedule and ranking of one tournament. A `decisive` format plays on after a tie.

    No format has the same set of players meet in two pairings.
    """

    decisive: ClassVar[bool] = False
    tie_breaks: ClassVar[tuple[str, ...]] = ()
    """The names of the merits that follow the points, as far as the standings show them."""

    def __init__(self, seeds: Sequence[int], games: int, fixtures: Iterable[Fixture]) -> None:
        """`seeds` lists the players, best first, and `games` is the number for each pairing."""
        self.seeds = list(seeds)
        self._games = games
        self._fixtures: defaultdict[frozenset[int], list[Fixture]] = defaultdict(list)
        for fixture in fixtures:
            self.add(fixture)

    def add(self, fixture: Fixture) -> None:
        self._fixtures[frozenset(fixture.players)].append(fixture)

    def pairing(self, *players: int) -> Pairing:
        fixtures = self._fixtures.get(frozenset(players), [])
        return Pairing(players, fixtures, self._games, self.decisive)

    def games_by_player(self) -> dict[int, list[Fixture]]:
        """Return each player's games that count."""
        played: dict[int, list[Fixture]] = {player: [] for player in self.seeds}
        for game in (game for games in self._fixtures.values() for game in games if game.counts):
            for player in game.players:
                played[player].append(game)
        return played

    def points(self) -> dict[int, float]:
        """Return each player's points, unrounded. A bye is worth all the games of a pairing."""
        byes = self.scored_byes()
        return {
            player: sum(game.points_of(player) for game in games) + byes[player] * self._games
            for player, games in self.games_by_player().items()
        }

    def scored_byes(self) -> Counter[int]:
        """Return how many byes have given points to each player."""
        return Counter()

    @abstractmethod
    def due(self) -> list[Pairing]:
        """Return the pairings whose next game can be played. It is empty when all are done."""

    @abstractmethod
    def rounds(self) -> Iterator[Sequence[tuple[int | None, ...]]]:
        """Yield each round's tables. None is a bye, or in a knockout a winner still unknown."""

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
    tie_breaks = ("among_equals", "sonneborn_berger")

    def __init__(
        self, seeds: Sequence[int], games: int, fixtures: Iterable[Fixture], seats: int = 2
    ) -> None:
        super().__init__(seeds, games, fixtures)
        self._rounds = round_robin(seeds, seats)
        self._schedules: dict[int, list[Table]] = {player: [] for player in seeds}
        for tables in self._rounds:
            for table in tables:
                for player in table:
                    self._schedules[player].append(table)
        self._reached = dict.fromkeys(seeds, 0)

    def rounds(self) -> Iterator[list[Table]]:
        return iter(self._rounds)

    def due(self) -> list[Pairing]:
        waiting = Counter(map(self._current, self.seeds))
        tables = [table for table, count in waiting.items() if table and count == len(table)]
        earliest = sorted(tables, key=lambda table: (self._reached[table[0]], table))
        return [self.pairing(*table) for table in earliest]

    def reopen(self, fixture: Fixture) -> None:
        self._reached |= dict.fromkeys(fixture.players, 0)

    def merits(self) -> dict[int, tuple[float, ...]]:
        """Rank by points, then points among those level, Sonneborn-Berger score, and wins."""
        points = self.points()
        level = {player: total([own]) for player, own in points.items()}
        merits: dict[int, tuple[float, ...]] = {}
        for player, games in self.games_by_player().items():
            taken = _points_from_rivals(player, games)
            merits[player] = (
                level[player],
                total(part for rival, part in taken if level[rival] == level[player]),
                total(part * points[rival] for rival, part in taken),
                _wins(player, games),
            )
        return merits

    def _current(self, player: int) -> Table | None:
        """Return a player's first pairing that is not done."""
        schedule = self._schedules[player]
        while (place := self._reached[player]) < len(schedule):
            if not self.pairing(*schedule[place]).is_done:
                return schedule[place]
            self._reached[player] += 1
        return None


class Swiss(TournamentFormat):
    """Pairs each round by the scores, once the one before is over.

    A round that has been paired is stored, and comes back in `paired`. It therefore stands when
    an earlier game is voided, or when another version would pair it differently.
    """

    tie_breaks = ("buchholz", "sonneborn_berger")

    def __init__(
        self,
        seeds: Sequence[int],
        games: int,
        fixtures: Iterable[Fixture],
        seats: int = 2,
        round_count: int | None = None,
        paired: Iterable[Sequence[Table]] = (),
    ) -> None:
        super().__init__(seeds, games, fixtures)
        self._seats = seats
        self.round_count = round_count or _usual_round_count(len(seeds), seats)
        self.paired: list[Sequence[Table]] = []
        self._open: list[Table] = []
        for tables in paired:
            self.add_round(tables)

    def add_round(self, tables: Sequence[Table]) -> None:
        self.paired.append(tables)
        self._open += tables

    def next_round(self) -> Callable[[], list[Table]] | None:
        """Return the slow call that pairs the next round, or None after the last round."""
        if len(self.paired) >= self.round_count:
            return None
        scores = {player: total([points]) for player, points in self.points().items()}
        return partial(pair_round, scores, list(self.paired), self._seats, self._games)

    def rounds(self) -> Iterator[list[tuple[int | None, ...]]]:
        for tables in self.paired:
            yield [*tables, *((player, None) for player in self._byes(tables))]

    def due(self) -> list[Pairing]:
        due = [each for table in self._open if not (each := self.pairing(*table)).is_done]
        self._open = [pairing.players for pairing in due]
        return due

    def reopen(self, fixture: Fixture) -> None:
        self._open = [table for tables in self.paired for table in tables]

    def scored_byes(self) -> Counter[int]:
        return Counter(player for tables in self.paired for player in self._byes(tables))

    def merits(self) -> dict[int, tuple[float, ...]]:
        """Rank by points, then Buchholz score, Sonneborn-Berger score, and wins."""
        points = self.points()
        rivals: dict[int, list[int]] = {player: [] for player in self.seeds}
        for table in (table for tables in self.paired for table in tables):
            if self.pairing(*table).counted:
                for player in table:
                    rivals[player] += (rival for rival in table if rival != player)
        return {
            player: (
                total([points[player]]),
                total(points[rival] for rival in rivals[player]),
                total(part * points[rival] for rival, part in _points_from_rivals(player, games)),
                _wins(player, games),
            )
            for player, games in self.games_by_player().items()
        }

    def _byes(self, tables: Sequence[Table]) -> list[int]:
        seated = {player for table in tables for player in table}
        return [player for player in self.seeds if player not in seated]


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
        players = set(fixture.players)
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


def _wins(player: int, games: list[Fixture]) -> int:
    return sum(game.outcome_of(player) == "win" for game in games)


def _points_from_rivals(player: int, games: list[Fixture]) -> list[tuple[int, float]]:
    return [each for game in games for each in game.points_from_rivals(player)]


def _usual_round_count(players: int, seats: int) -> int:
    """Return log2 of the field, rounded up, or fewer where the tables or the byes would run out."""
    tables, byes = divmod(players, seats)
    limits = [(players - 1).bit_length(), comb(players, seats) // max(1, tables)]
    return max(1, min(*limits, players // max(1, byes)))
