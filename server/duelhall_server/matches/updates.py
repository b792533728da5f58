"""Sends the two messages that update a match's latest state, where a new state would not do."""

from duelhall_protocol.messages import AwayChanged, DrawOffersChanged, SeatAway
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.matches.match import Match
from duelhall_server.matches.spectators import SpectatorBroadcaster


def send_draw_offers(match: Match, connections: ConnectionRegistry) -> list[int]:
    """Tell the awaited bots who agrees to a draw, and return their seats.

    They must get no state for it, as they would answer that with a second move.
    """
    setup, agreeing = match.setup, list(match.agreeing_seats())
    message = DrawOffersChanged(type="draw_offers", match=setup.id, draw_offers=agreeing)
    bots = [seat for seat in match.movers if setup.players[seat].is_bot]
    for seat in bots:
        connections.deliver(setup.players[seat].account_id, message)
    return bots


def send_away(
    before: Match,
    away: list[SeatAway],
    connections: ConnectionRegistry,
    spectators: SpectatorBroadcaster,
) -> None:
    """Tell the spectators, and the people who were connected `before`, who is away now.

    Presence is not stored, so a state for it would have no new `seq`.
    """
    setup = before.setup
    message = AwayChanged(type="away", match=setup.id, away=away)
    for player, away_since in zip(setup.players, before.away_since, strict=True):
        if away_since is None and not player.is_bot:
            connections.deliver(player.account_id, message)
    if spectators.is_watched(setup.id):
        spectators.broadcast(message)
