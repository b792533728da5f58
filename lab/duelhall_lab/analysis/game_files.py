"""The page's games, from files and to files."""

from collections.abc import Sequence
from typing import NamedTuple

from duelhall_games import BadReplay, Game, Replay
from duelhall_games.checkers import Checkers
from duelhall_games.checkers.pdn import NUMBERINGS
from duelhall_lab.analysis.record import MAX_MOVES, Record, begin, turns_of
from duelhall_lab.replays.reading import Verified

# The page keeps them all in the browser's storage.
MOST_GAMES = 500


class Opened(NamedTuple):
    games: dict[str, Record]
    """By name."""

    numbering: str | None

    faults: Sequence[str] = ()
    """What is wrong with each game of the file that was left out."""


def numberings(game: Game) -> dict[str, dict[str, str]]:
    """Each numbering's label for every square; none for a game that has no PDN."""
    if game.id != Checkers.id:
        return {}
    return {
        name: {str(square): str(label) for square, label in enumerate(labels, 1)}
        for name, labels in NUMBERINGS.items()
    }


def fresh(game: Game) -> Opened:
    return Opened({"Game 1": begin(game, {})}, next(iter(numberings(game)), None))


def opened(
    game: Game, saved: Sequence[Verified], numbering: str | None = None, faults: Sequence[str] = ()
) -> Opened:
    """Takes the games that the page can show, and raises `BadReplay` if there is none.

    `numbering` stays in force unless the file has one of its own. `faults` are from reading it.
    """
    if len(saved) > MOST_GAMES:
        raise BadReplay(f"the page opens {MOST_GAMES} games at once, and this has {len(saved)}")
    games, faults = {}, list(faults)
    for one in saved:
        try:
            games[one.name] = _record(game, one)
        except BadReplay as fault:
            faults.append(str(fault))
    if not games:
        raise BadReplay(faults[0])
    return Opened(games, saved[0].numbering or numbering or fresh(game).numbering, faults)


def _record(game: Game, saved: Verified) -> Record:
    replay = saved.replay
    if saved.game.id != game.id:
        raise BadReplay(f"{saved.name} is a game of {saved.game.id}, not {game.id}")
    if saved.game.rules_hash != game.rules_hash:
        raise BadReplay(
            f"{saved.name} was played under other rules; give it to `duelhall analyse {game.id}`"
        )
    if len(replay.players) != 2 or len(replay.moves) > MAX_MOVES:
        raise BadReplay(f"{saved.name}: the page takes two players and {MAX_MOVES} moves at most")
    return Record(
        options=dict(replay.options),
        seed=replay.seed.hex(),
        decks=replay.decks,
        position=replay.start,
        moves=replay.moves,
    )


def as_replay(game: Game, record: Record, sides: Sequence[str]) -> Replay:
    last = turns_of(game, record)[-1].state
    return Replay(
        rules=game.rules,
        options=record.options,
        players=list(sides),
        decks=record.decks,
        seed=bytes.fromhex(record.seed),
        moves=record.moves,
        result=last.result,
        start=record.position,
        end=last.position(),
    )
