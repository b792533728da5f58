"""Someone who has asked for a match."""

from collections.abc import Callable
from dataclasses import dataclass

from duelhall_games import Deck, Game
from duelhall_protocol import Refusal
from duelhall_protocol.messages import Clock, Notice
from duelhall_protocol.requests import TimeControl
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, require_account
from duelhall_server.core.account import Account
from duelhall_server.matches.log import Player


@dataclass(frozen=True)
class Entrant:
    connection: Connection
    account: Account
    game: Game
    """As it was when the deck was checked."""

    next_deck: Callable[[Game], Deck | None]

    @classmethod
    async def admit(
        cls, connection: Connection, decks: DeckService, game: Game, deck: str | Deck | None
    ) -> "Entrant":
        account = require_account(connection)
        return cls(connection, account, game, await decks.supplier(account, game, deck))

    def player(self, game: Game) -> Player:
        account = self.account
        return Player(account.id, account.name, self.connection.version, self.next_deck(game))

    def dismissed_by(self, game: Game, place: str) -> bool:
        """Whether a new default pool has broken its deck, of which it is then told."""
        try:
            if game is not self.game:
                self.next_deck(game)
        except Refusal as refusal:
            message = f"you have left {place}, as the cards have changed and {refusal}"
            self.connection.send(Notice(type="notice", code="dismissed", message=message))
            return True
        return False


def as_clock(control: TimeControl) -> Clock:
    return Clock(initial_ms=control.initial_ms, increment_ms=control.increment_ms)
