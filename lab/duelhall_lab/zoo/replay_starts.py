"""Starts an environment's game from a replay."""

import math
from dataclasses import replace
from os import PathLike
from pathlib import Path

from duelhall_games import BadReplay, Game, Options, Replay
from duelhall_games.contract import hash_of_rules
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.replays.files import read_replays


def checked_replay(
    given: Replay | str | PathLike[str], game: Game, options: Options, seats: int
) -> Replay:
    """Return a replay, or the first one in a file. Raises `BadReplay` if its terms are others."""
    replay = given if isinstance(given, Replay) else next(read_replays(Path(given))).replay
    if (played := replay.rules.get("game")) != game.id:
        raise BadReplay(f"the replay is a game of {played}, not {game.id}")
    if hash_of_rules(replay.rules) != game.rules_hash:
        raise BadReplay(
            "the replay has other cards or rules; make the environment from "
            "game_from_rules(replay.rules)"
        )
    if game.options(replay.options) != options:
        raise BadReplay(f"the replay needs an environment with options={dict(replay.options)}")
    if len(replay.players) != seats:
        raise BadReplay(f"the replay needs an environment with seats={len(replay.players)}")
    return replay


def match_at(game: Game, replay: Replay, turn: float = math.inf) -> LocalMatch:
    """Return a replay's game as it stood when a turn began, or by default after its last move."""
    match = LocalMatch(game, game.options(replay.options), replay.decks, replay.seed)
    (match.current,) = replace(replay, moves=[]).plays(game)  # It may begin from a position.
    for index, move in enumerate(replay.moves):
        if match.current.turn < turn:
            match.play(move, replay.seats[index] if replay.seats else None)
    return match
