"""What the writer needs of any source of games, and how recorded games are chosen and batched."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeAlias

from duelhall_games import Game, GameError, Json, Options, Replay
from duelhall_lab.dataset.rows import (
    Decision,
    GameRows,
    Header,
    Layout,
    Skipped,
    has_points,
    is_wanted,
    rows_of_decisions,
    rows_of_replay,
)

GAMES_PER_JOB = 10

Job: TypeAlias = Callable[[], list[GameRows | Skipped]]


class Source(NamedTuple):
    layout: Layout
    description: Json
    """Where the games come from, for the file's metadata."""
    jobs: Iterable[Job]
    count_games: Callable[[], int]
    """Returns about how many games it will look at, to show progress."""


class Selection(NamedTuple):
    """Which recorded games are wanted. None leaves the choice to the source."""

    game: Game
    has_own_cards: bool
    """Whether the user has chosen the cards that `game` has."""
    options: Options
    """The options that must have these values. The others may have any."""
    seats: int | None
    player: str | None

    def why_skipped(
        self, options: Options, players: Sequence[str], reason: str | None
    ) -> Skipped | None:
        """Return why a game with these terms is not wanted, or None if it is."""
        if not has_points(reason):
            return Skipped("unfinished, aborted or void")
        if any(options.get(name) != value for name, value in self.options.items()):
            return Skipped("other options")
        if not any(is_wanted(name, self.player) for name in players):
            return Skipped(f"not played by {self.player}")
        if self.seats not in (None, len(players)):
            return Skipped("another number of seats (see --seats)")
        return None


class WholeGame(NamedTuple):
    """A game of which everything is known."""

    name: str
    replay: Replay


class PartlySeenGame(NamedTuple):
    """A game of which only some seats' decisions are known."""

    header: Header
    decisions: list[Decision]


Recorded: TypeAlias = WholeGame | PartlySeenGame | Skipped


def damaged(fault: str) -> Skipped:
    return Skipped("damaged", fault)


def jobs_for(layout: Layout, games: Iterable[Recorded], player: str | None) -> Iterator[Job]:
    """Yield jobs that encode the games. A job holds its games, as a worker may be elsewhere."""
    remaining = iter(games)
    while batch := list(islice(remaining, GAMES_PER_JOB)):
        yield partial(_encode_batch, layout, batch, player)


def _encode_batch(
    layout: Layout, games: list[Recorded], player: str | None
) -> list[GameRows | Skipped]:
    return [_encode(layout, game, player) for game in games]


def _encode(layout: Layout, game: Recorded, player: str | None) -> GameRows | Skipped:
    if isinstance(game, Skipped):
        return game
    if isinstance(game, PartlySeenGame):
        return rows_of_decisions(layout, game.header, game.decisions)
    try:
        game.replay.verified(layout.config.game)
    except GameError as error:
        return damaged(f"{game.name}: {error}")
    return rows_of_replay(layout, game.replay, game.name, player)
