"""A game in the form in which the page holds it and sends it."""

import secrets
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from duelhall_games import Game, IllegalMove, Options, Unsupported
from duelhall_games.play import Play
from duelhall_games.seating import why_not_two_in_turn
from duelhall_lab.play.seeds import random_decks
from duelhall_protocol.requests import Cards, GivenOptions

MAX_MOVES = 10_000


class GameRecord(BaseModel):
    """How a game began, and the moves since."""

    model_config = ConfigDict(strict=True, frozen=True)

    options: GivenOptions
    seed: Annotated[str, Field(pattern=r"^([0-9a-f]{2})*$")]
    decks: Annotated[list[Cards | None], Field(min_length=2, max_length=2)] = [None, None]

    position: Any = None
    """The position from which the game began, or None if it began with a deal."""

    moves: Annotated[list[str], Field(max_length=MAX_MOVES)] = []


def check_game(game: Game) -> None:
    """Raise `Unsupported` unless the page can show the game."""
    if cause := why_not_two_in_turn(game) or (not game.has_evaluator and "has no evaluator"):
        raise Unsupported(
            f"the analysis page evaluates two sides that move in turn, and {game.id} {cause}; "
            "`duelhall replay` shows any saved game"
        )


def new_record(game: Game, options: Options, position: object = None) -> GameRecord:
    """Return a new game: from `position`, or else from a deal with random decks."""
    decks, options = random_decks(game, secrets.randbits(63)), dict(game.options(options))
    if position is not None:
        decks = [None, None]
        position = game.from_position(position, options).position()
    return GameRecord(options=options, seed=secrets.token_hex(16), decks=decks, position=position)


def replay_record(game: Game, record: GameRecord) -> list[Play]:
    """Return the game at its start and after each move. Raises `GameError` for a bad record."""
    options, secret = game.options(record.options), bytes.fromhex(record.seed)
    if record.position is None:
        plays = [Play.deal(game, options, record.decks, secret)]
    else:
        plays = [Play.from_position(game, options, record.position, secret)]
    for number, move in enumerate(record.moves, 1):
        try:
            plays.append(plays[-1].after(move))
        except IllegalMove as error:
            raise IllegalMove(f"move {number}: {error}") from None
    return plays
