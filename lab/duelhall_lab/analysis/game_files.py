"""Converts between saved games and the page's records."""

from collections.abc import Sequence
from typing import NamedTuple

from duelhall_games import BadReplay, Game, Replay
from duelhall_games.checkers import Checkers
from duelhall_games.checkers.pdn import NUMBERINGS
from duelhall_lab.analysis.record import MAX_MOVES, GameRecord, new_record, replay_record
from duelhall_lab.replays.verification import VerifiedGame

# The page keeps them all in the browser's storage.
MAX_GAMES = 500


class OpenedGames(NamedTuple):
    """Games for the page to show, by name, and the numbering of squares to show them in."""

    games: dict[str, GameRecord]
    numbering: str | None
    faults: Sequence[str] = ()
    """What is wrong with each game of the file that was left out."""


def numberings(game: Game) -> dict[str, dict[str, str]]:
    """Return each numbering's label for every square. Only checkers has any."""
    if game.id != Checkers.id:
        return {}
    return {
        name: {str(square): str(label) for square, label in enumerate(labels, 1)}
        for name, labels in NUMBERINGS.items()
    }


def open_new_game(game: Game) -> OpenedGames:
    return OpenedGames({"Game 1": new_record(game, {})}, next(iter(numberings(game)), None))


def open_saved_games(
    game: Game,
    saved: Sequence[VerifiedGame],
    numbering: str | None = None,
    faults: Sequence[str] = (),
) -> OpenedGames:
    """Return those of the saved games that the page can show, or raise `BadReplay` if none.

    `numbering` stays in force unless the file has one of its own. `faults` are from reading it.
    """
    if len(saved) > MAX_GAMES:
        raise BadReplay(f"the page opens {MAX_GAMES} games at once, and this has {len(saved)}")
    games, faults = {}, list(faults)
    for one in saved:
        try:
            games[one.name] = _to_record(game, one)
        except BadReplay as fault:
            faults.append(str(fault))
    if not games:
        raise BadReplay(faults[0])
    return OpenedGames(
        games, saved[0].numbering or numbering or open_new_game(game).numbering, faults
    )


def _to_record(game: Game, saved: VerifiedGame) -> GameRecord:
    replay = saved.replay
    if saved.game.id != game.id:
        raise BadReplay(f"{saved.name} is a game of {saved.game.id}, not {game.id}")
    if saved.game.rules_hash != game.rules_hash:
        raise BadReplay(
            f"{saved.name} was played under other rules; give it to `duelhall analyse {game.id}`"
        )
    if len(replay.players) != 2 or len(replay.moves) > MAX_MOVES:
        raise BadReplay(f"{saved.name}: the page takes two players and {MAX_MOVES} moves at most")
    return GameRecord(
        options=dict(replay.options),
        seed=replay.seed.hex(),
        decks=replay.decks,
        position=replay.start,
        moves=replay.moves,
    )


def to_replay(game: Game, record: GameRecord, sides: Sequence[str]) -> Replay:
    last = replay_record(game, record)[-1].state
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
