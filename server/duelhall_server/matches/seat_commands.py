"""The requests by which a player changes a running match without moving.

A line here is all that such a request needs to reach its match, on any node.
"""

from collections.abc import Callable
from typing import TypeAlias

from duelhall_protocol import requests
from duelhall_server.matches import draws
from duelhall_server.matches.match import Match, Step

SeatRequest: TypeAlias = (
    requests.Resign
    | requests.Abort
    | requests.OfferDraw
    | requests.AcceptDraw
    | requests.DeclineDraw
)

SEAT_COMMANDS: dict[str, Callable[[Match, int, int], Step | None]] = {
    "resign": Match.resign,
    "abort": Match.abort_by,
    "offer_draw": draws.offer,
    "accept_draw": draws.accept,
    "decline_draw": draws.decline,
}
"""By the request's type. Each is given the match, the player's seat and the time."""
