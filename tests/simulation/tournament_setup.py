"""A small tournament, for the tests that choose their own steps."""

from datetime import timedelta

from duelhall_server.api.routes.admin.tournaments import NewTournament, create_tournament
from duelhall_server.core.times import utc_now


def start_tournament_without_ben(world, absence_ms):
    """Ann and Ben check in, and Ben leaves 800 ms before the start. Returns Ann's connection."""
    ann, ben = world.connect("ann"), world.connect("ben")
    starts_at = utc_now() + timedelta(seconds=1)
    terms = {"game": "tic-tac-toe", "starts_at": starts_at, "games": 1, "absence_ms": absence_ms}
    world.call_admin_route(create_tournament, NewTournament(name="cup-1", **terms))
    world.run(100)
    for client in (ann, ben):
        client.send("check_in", tournament="cup-1")
    world.run(100)
    world.disconnect(ben)
    return ann
