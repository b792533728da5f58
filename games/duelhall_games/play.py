"""Applies moves and builds the `state` message, for the server and the lab alike.

In a move's path through the server, `matches/match.py` calls `Play.after` and then `Play.states`.
The results return to `matches/handler.py`, which has `db/writer.py` commit the move.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self, cast

from duelhall_games.contract import Deck, Game, Options
from duelhall_games.keyed_chance import KeyedChance
from duelhall_games.state import State
from duelhall_games.values import Json
from duelhall_protocol import DuelhallError, messages

_MAX_REASON_LENGTH = 32


class BrokenRulesError(DuelhallError):
    """A game's code reached a state that the `Game` contract forbids."""


@dataclass(frozen=True, slots=True)
class Play:
    """A game after some moves. It never changes: `after` returns a new one."""

    game: Game
    options: Options
    seat_count: int
    secret: bytes
    """The key of the `KeyedChance` that decides every deal and draw."""

    state: State
    draws: int = 0
    """How many random numbers have been drawn so far."""

    turn: int = 0
    """How many moves have been made."""

    seen: Json | None = None
    """What the moves have revealed to everyone, as `Game.remember` keeps it."""

    last: messages.LastMove | None = None

    @classmethod
    def deal(
        cls, game: Game, options: Options, decks: Sequence[Deck | None], secret: bytes
    ) -> Self:
        """Start a game from a deal. `decks` has one entry for each seat."""
        chance = KeyedChance(secret)
        state = game.new_state(options, decks, chance)
        return cls(game, options, len(decks), secret, state, chance.draws)

    @classmethod
    def from_position(
        cls, game: Game, options: Options, position: object, secret: bytes, seat_count: int = 2
    ) -> Self:
        """Start a game from a position. Raises `BadPosition` if it is malformed."""
        return cls(game, options, seat_count, secret, game.from_position(position, options))

    def after(self, move: str) -> "Play":
        """Return the game after the seat to move makes `move`. Raises `IllegalMove`."""
        game, state = self.game, self.state.copy()
        chance = KeyedChance(self.secret, self.draws)
        events = state.apply(move, chance)
        # Positional arguments, because `dataclasses.replace` is slow and this runs on every move.
        return Play(
            game,
            self.options,
            self.seat_count,
            self.secret,
            state,
            chance.draws,
            self.turn + 1,
            game.remember(self.seen, events),
            {"seat": self.state.to_move, "move": move, "events": events},
        )

    def view(self, seat: int | None) -> Json:
        """Return the position as `seat` may see it. A spectator's seat is None."""
        return self.game.view(self.state.position(), seat, self.options)

    def states(
        self, header: messages.MatchHeader, seats: Iterable[int | None]
    ) -> list[messages.State]:
        """Return the `state` message for each of `seats`. A spectator's seat is None.

        Only the seat to move gets legal moves, and only while the header has no result. The
        messages share their values with each other and with this object, so copy one before
        changing it. Raises `BrokenRulesError` if the game is stuck or its result is malformed.
        """
        state = self.state
        position, legal = state.position(), state.legal()
        self._check_rules(legal)
        public = cast(
            "messages.State",
            {**header, "turn": self.turn, "to_move": state.to_move, "last": self.last},
        )
        if self.seen:
            public["seen"] = self.seen
        if info := state.info():
            public["info"] = info
        return [
            {
                **public,
                "seat": seat,
                "view": self.game.view(position, seat, self.options),
                "legal": legal if seat == state.to_move and not header["result"] else [],
            }
            for seat in seats
        ]

    def _check_rules(self, legal: list[str]) -> None:
        seats, result = range(self.seat_count), self.state.result
        if self.state.to_move not in seats or not (legal or result):
            raise BrokenRulesError("nobody has a move, and there is no result")
        if result and (
            result.winner not in (*seats, None) or len(result.reason) > _MAX_REASON_LENGTH
        ):
            raise BrokenRulesError(f"{result} cannot be stored")
