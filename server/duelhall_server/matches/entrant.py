"""A player who has asked for a match, with the deck that they will bring."""

from collections.abc import Callable
from dataclasses import dataclass

from duelhall_games import Deck, Game
from duelhall_protocol import Refusal
from duelhall_protocol.messages import Notice
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection, require_account
from duelhall_server.core.account import Account
from duelhall_server.matches.log import Player


@dataclass(frozen=True)
class Entrant:
    """A signed-in connection that waits for a match, and whose deck has been checked."""

    connection: Connection
    account: Account
    game: Game
    """The game as it was when the deck was checked."""

    next_deck: Callable[[Game], Deck | None]

    @classmethod
    async def create(
        cls, connection: Connection, decks: DeckService, game: Game, deck: str | Deck | None
    ) -> "Entrant":
        """Return an entrant. Refuses a spectator, and a deck that `game` does not allow."""
        account = require_account(connection)
        return cls(connection, account, game, await decks.supplier(account, game, deck))

    def player(self, game: Game) -> Player:
        """Return the entrant as the player of a new match, with a deck for it."""
        account, connection, deck = self.account, self.connection, self.next_deck(game)
        return Player(
            *(account.id, account.name, connection.version, deck),
            is_hosted=connection.is_runner,
            is_bot=account.kind == "bot",
            owner_key=account.owner_key,
        )

    def dismiss_if_deck_illegal(self, game: Game, place: str) -> bool:
        """Return whether new cards have made the deck illegal, and send a notice if so.

        `place` names what the entrant was waiting in, such as "the queue".
        """
        try:
            if game is not self.game:
                self.next_deck(game)
        except Refusal as refusal:
            message = f"you have left {place}, as the cards have changed and {refusal}"
            self.connection.send(Notice(type="notice", code="dismissed", message=message))
            return True
        return False
