"""Encodes the decisions of one game as rows, with the numbers that the environment would show."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duelhall_games import Game, Json, Options, Replay
from duelhall_games.play import DEPARTURES
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.local_match import OPENING_NOTE
from duelhall_lab.play.policy_turn import PolicyTurn, encoding_of
from duelhall_protocol.scoring import points_by_rank, ranks_by_winner

_REASONS_WITHOUT_POINTS = ("aborted", "void")


class Layout(NamedTuple):
    """What all games of a file share, so that each number means the same in every row."""

    config: GameConfig
    seats: int
    shape: tuple[int, ...]
    actions: int

    @classmethod
    def of(cls, game: Game, options: Options, seats: int | None, nodes: int = 1) -> "Layout":
        """By default it has the fewest seats that the game takes. Raises `GameError`."""
        config = GameConfig.of(game, options, nodes)
        game.check_seats(seats := seats or game.seat_counts()[0])
        encoding = encoding_of(game, config.options, seats)
        return cls(config, seats, tuple(encoding.shape), encoding.actions)


class Skipped(NamedTuple):
    """A game that gives no rows. `why` follows a count, as in "3 games: other cards"."""

    why: str
    fault: str | None = None
    """What is wrong, and where, if the game's record is damaged."""


class Header(NamedTuple):
    """What the rows of one game have in common. Lists are by seat."""

    match: str | None
    """The match's id on a server, or the name of its file."""
    options: Options
    players: Sequence[str]
    ranks: Sequence[int]
    reason: str


class Decision(NamedTuple):
    """A move, and all that its player knew."""

    seat: int
    turn: int
    view: Json
    seen: Json | None
    legal: list[str]
    move: str


class Row(NamedTuple):
    """One action. The fields are columns of the file."""

    seat: int
    turn: int
    part: int
    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]
    action: int
    legal: list[str]
    move: str
    points: float
    player: str


class GameRows(NamedTuple):
    header: Header
    rows: list[Row]


def has_points(reason: str | None) -> bool:
    """Return whether a game that has ended for this reason, or has not ended, counts."""
    return reason is not None and reason not in _REASONS_WITHOUT_POINTS


def is_wanted(name: str, player: str | None) -> bool:
    """Return whether a seat's name is that of `player`, in any case. None stands for everyone."""
    return player is None or name.casefold() == player.casefold()


def rows_of_replay(
    layout: Layout, replay: Replay, match: str | None, player: str | None
) -> GameRows | Skipped:
    """Play a finished game again, and encode the moves that `player`, or anyone, has chosen."""
    assert replay.result
    plays = replay.plays(layout.config.game)
    # If the rules have not ended the game, only the replay knows how it went.
    ranks = replay.ranks or ranks_by_winner(replay.result.winner, layout.seats)
    ranks = plays[-1].ranks if plays[-1].result else ranks

    def decisions() -> Iterator[Decision]:
        for index, (play, move) in enumerate(zip(plays, replay.moves, strict=False)):
            seat = replay.seats[index] if replay.seats else play.movers[0]
            is_chosen = move not in DEPARTURES and replay.notes.get(index) != OPENING_NOTE
            if is_chosen and is_wanted(replay.players[seat], player):
                legal = play.state.legal_for(seat)
                yield Decision(seat, play.turn, play.view(seat), play.seen, legal, move)

    header = Header(match, plays[0].options, replay.players, ranks, replay.result.reason)
    return rows_of_decisions(layout, header, decisions())


def rows_of_decisions(
    layout: Layout, header: Header, decisions: Iterable[Decision]
) -> GameRows | Skipped:
    """Encode decisions. A move that takes several actions gets a row for each."""
    encoding = encoding_of(layout.config.game, header.options, layout.seats)
    if (tuple(encoding.shape), encoding.actions) != (layout.shape, layout.actions):
        return Skipped("options that change the observation's size (see --option)")
    rows = []
    for seat, turn, view, seen, legal, move in decisions:
        policy_turn = PolicyTurn(encoding, view, seen, seat, legal)
        points, name = points_by_rank(seat, header.ranks), header.players[seat]
        for part, action in enumerate(encoding.actions_of(move, seat)):
            shown = policy_turn.observation()
            numbers, mask = shown["observation"].ravel(), shown["action_mask"]
            rows.append(Row(seat, turn, part, numbers, mask, action, legal, move, points, name))
            policy_turn.take(action)
    return GameRows(header, rows) if rows else Skipped("no move to record")
