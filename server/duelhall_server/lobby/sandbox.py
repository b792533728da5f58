"""Starts a sandbox: a match with one player, for trying out a deck."""

from duelhall_protocol import Code, Refusal, requests
from duelhall_server.accounts.decks import DeckService
from duelhall_server.connections.connection import Connection
from duelhall_server.matches.entrant import Entrant
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.rules.catalog import RulesCatalog


async def start_sandbox(
    connection: Connection,
    request: requests.Sandbox,
    catalog: RulesCatalog,
    decks: DeckService,
    starter: MatchStarter,
) -> str:
    game = catalog.current(request.game, request.pool)
    entrant = await Entrant.create(connection, decks, game, request.deck)
    if not game.has_sandbox:
        raise Refusal(Code.NOT_FOUND, f"{game.title} has no sandbox")
    return await starter.start(game, dict(game.options()), [entrant.player(game)], clock=None)
