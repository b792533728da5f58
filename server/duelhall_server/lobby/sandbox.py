"""A match with one player, for trying out a deck."""

from duelhall_protocol import Code, Refusal, requests
from duelhall_server.accounts.decks import Decks
from duelhall_server.connection import Connection
from duelhall_server.lobby.entrant import Entrant
from duelhall_server.matches.dealer import Dealer
from duelhall_server.rulebooks import Rulebooks


async def start_sandbox(
    connection: Connection,
    request: requests.Sandbox,
    rulebooks: Rulebooks,
    decks: Decks,
    dealer: Dealer,
) -> str:
    game = rulebooks.current(request.game, request.pool)
    entrant = await Entrant.admit(connection, decks, game, request.deck)
    if not game.has_sandbox:
        raise Refusal(Code.NOT_FOUND, f"{game.title} has no sandbox")
    return await dealer.start(game, dict(game.options()), [entrant.player(game)], clock=None)
