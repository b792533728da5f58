"""The games between two players of a tournament."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Absent: TypeAlias = Literal["first", "second", "both"]

MAX_TIE_BREAKS = 4

# An aborted game is played again only so often. Rules that crash on every try would otherwise
# never let a tournament end.
MAX_REPLAYS = 3

_POINTS: dict[str | None, tuple[float, float]] = {
    **dict.fromkeys(("win", "second"), (1, 0)),
    **dict.fromkeys(("loss", "first"), (0, 1)),
    "draw": (0.5, 0.5),
    "both": (0, 0),
}


@dataclass
class Fixture:
    """One game: a match, or a forfeit by whoever was `absent`."""

    first: int
    second: int
    match: str | None = None
    absent: Absent | None = None
    outcome: str | None = None
    """The outcome for the first player, once the match has ended."""

    @property
    def is_running(self) -> bool:
        return self.match is not None and self.outcome is None

    @property
    def counts(self) -> bool:
        """Whether it gave points. A running, aborted or void game gives none."""
        return (self.absent or self.outcome) in _POINTS

    def points_of(self, player: int) -> float:
        return _POINTS[self.absent or self.outcome][player == self.second]


@dataclass(frozen=True)
class Pairing:
    """Two players who are to meet, and the games that they have had."""

    players: tuple[int, int]
    """The one who moves first in the first game, and the other."""

    fixtures: list[Fixture]
    games: int
    decisive: bool
    """Whether a tie goes on to more games, two at a time."""

    @property
    def counted(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.counts]

    @property
    def points(self) -> tuple[float, float]:
        one, other = (sum(game.points_of(p) for game in self.counted) for p in self.players)
        return one, other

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
    def next_seats(self) -> tuple[int, int]:
        """The players of the next game by seat, so that they take turns to move first."""
        lead = sum(1 if game.first == self.players[0] else -1 for game in self.counted)
        return self.players[::-1] if lead > 0 else self.players
