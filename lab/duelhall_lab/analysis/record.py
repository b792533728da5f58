"""A game as the page holds it, and the turns that it stands for."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from duelhall_games import Deck, FastChance, Game, IllegalMove, Json, KeyedChance, Options, State
from duelhall_protocol.requests import Cards, GivenOptions

MAX_MOVES = 10_000


class Record(BaseModel):
    """How a game began, and the moves since."""

    model_config = ConfigDict(strict=True, frozen=True)

    options: GivenOptions
    seed: Annotated[str, Field(pattern=r"^([0-9a-f]{2})*$")]
    decks: Annotated[list[Cards | None], Field(min_length=2, max_length=2)] = [None, None]

    position: Any = None
    """Where it began, unless that was a deal."""

    moves: Annotated[list[str], Field(max_length=MAX_MOVES)] = []


def begin(game: Game, options: Options, position: object = None) -> Record:
    """A fresh deal with random decks, or a game from `position`."""
    decks: list[Deck | None] = [None, None]
    if game.decks and position is None:
        decks = [game.decks.random(FastChance(secrets.randbits(63))) for _ in decks]
    options = dict(game.options(options))
    if position is not None:
        position = game.from_position(position, options).position()
    return Record(options=options, seed=secrets.token_hex(16), decks=decks, position=position)


@dataclass(frozen=True)
class Turn:
    """A record's game after some of its moves."""

    game: Game
    record: Record
    state: State
    draws: int
    number: int = 0
    seen: Json | None = None
    last: Json | None = None

    def after(self, move: str) -> "Turn":
        chance = KeyedChance(bytes.fromhex(self.record.seed), self.draws)
        state = self.state.copy()
        try:
            events = state.apply(move, chance)
        except IllegalMove as illegal:
            raise IllegalMove(f"move {self.number + 1}: {illegal}") from None
        last = {"seat": self.state.to_move, "move": move, "events": events}
        seen = self.game.remember(self.seen, events)
        return Turn(self.game, self.record, state, chance.draws, self.number + 1, seen, last)

    def shown(self, sides: Sequence[str]) -> Json:
        """The `state` that a board draws, as the player to move would get it."""
        state, options = self.state, self.game.options(self.record.options)
        return {
            "game": self.game.id,
            "options": options,
            "players": sides,
            "seat": state.to_move,
            "turn": self.number,
            "to_move": state.to_move,
            "view": self.game.view(state.position(), state.to_move, options),
            "legal": state.legal(),
            "seen": self.seen,
            "info": state.info(),
            "last": self.last,
            "result": state.result and state.result._asdict(),
        }


def turns_of(game: Game, record: Record) -> list[Turn]:
    """The start, and the game after each move; else a `GameError`."""
    options, chance = game.options(record.options), KeyedChance(bytes.fromhex(record.seed))
    if record.position is None:
        state = game.new_state(options, record.decks, chance)
    else:
        state = game.from_position(record.position, options)
    turns = [Turn(game, record, state, chance.draws)]
    for move in record.moves:
        turns.append(turns[-1].after(move))
    return turns
