"""The players who meet in a tournament, and the games between them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from duelhall_protocol.scoring import points_by_rank

Table: TypeAlias = tuple[int, ...]
"""The accounts that play each other, by seat."""

MAX_TIE_BREAKS = 4

# An aborted game is played again only so often. Rules that crash on every try would otherwise
# never let a tournament end.
MAX_REPLAYS = 3


def total(points: Iterable[float]) -> float:
    """Return a sum of points, rounded so that equal sums of thirds or sevenths are equal.

    A whole number is an `int`, which a spreadsheet shows without decimals.
    """
    rounded = round(sum(points, 0.0), 6)
    return int(rounded) if rounded.is_integer() else rounded


def rotated(table: Table, steps: int) -> Table:
    """Return the table with each player moved so many seats towards the first."""
    return table[steps:] + table[:steps]


@dataclass
class Fixture:
    """One game: a match between the players who are not absent, or a forfeit with no match."""

    players: Table
    match: str | None = None
    absent: Sequence[int] = ()
    outcome: str | None = None
    """The outcome for the match's first seat, once it has ended."""

    match_ranks: Sequence[int] = ()
    """By the match's seats, once it has ended."""

    @property
    def is_running(self) -> bool:
        return self.match is not None and self.outcome is None

    @property
    def counts(self) -> bool:
        """Whether it gave points. A running, aborted or void game gives none."""
        return self.match is None or self.outcome in ("win", "draw", "loss")

    @property
    def ranks(self) -> Sequence[int]:
        """Each player's rank. The absent come last, and without a match the others are equal."""
        if not self.absent:
            return self.match_ranks
        played, last = iter(self.match_ranks), len(self.players) - len(self.absent) + 1
        return [last if player in self.absent else next(played, 1) for player in self.players]

    def points_of(self, player: int) -> float:
        """Return the share of its rivals that a player has beaten. An absent one gets nothing."""
        if player in self.absent:
            return 0
        return points_by_rank(self.players.index(player), self.ranks)

    def points_from_rivals(self, player: int) -> list[tuple[int, float]]:
        """Return each rival of a player, with the part of the player's points that it gave up."""
        ranks = dict(zip(self.players, self.ranks, strict=True))
        own = ranks.pop(player)
        return [
            (rival, 0 if player in self.absent else points_by_rank(0, (own, rank)) / len(ranks))
            for rival, rank in ranks.items()
        ]

    def outcome_of(self, player: int) -> str:
        """Return `win` for the only first place, `draw` for a shared one, and otherwise `loss`."""
        ranks = self.ranks
        if player in self.absent or ranks[self.players.index(player)] > 1:
            return "loss"
        return "win" if ranks.count(1) == 1 else "draw"


@dataclass(frozen=True)
class Pairing:
    """The players who are to meet, and the games that they have had."""

    players: Table
    """By their seats in the first game."""

    fixtures: list[Fixture]
    games: int
    decisive: bool
    """Whether a tie between two players goes on to more games, two at a time."""

    @property
    def counted(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.counts]

    @property
    def points(self) -> list[float]:
        counted = self.counted
        return [total(game.points_of(player) for game in counted) for player in self.players]

    @property
    def is_done(self) -> bool:
        if any(fixture.is_running for fixture in self.fixtures):
            return False
        counted = len(self.counted)
        lost = max(0, sum(game.outcome == "aborted" for game in self.fixtures) - MAX_REPLAYS)
        if (extra := counted + lost - self.games) < 0 or not self.decisive:
            return extra >= 0
        one, other = self.points
        return extra >= MAX_TIE_BREAKS or (extra % 2 == 0 and one != other)

    @property
    def next_seats(self) -> Table:
        """The players of the next game by seat: the rotation that has been played least."""
        firsts = Counter(game.players[0] for game in self.counted)
        steps = min(range(len(self.players)), key=lambda steps: firsts[self.players[steps]])
        return rotated(self.players, steps)
