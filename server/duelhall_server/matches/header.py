"""Builds the fields of a match's `state` that never change, so that no move has to."""

from duelhall_protocol.messages import MatchHeader
from duelhall_server.matches.log import Setup


def first_header(setup: Setup) -> MatchHeader:
    """Return the header that `Match` copies for each state, and fills in."""
    header: MatchHeader = {
        "type": "state",
        "match": setup.id,
        "game": setup.game,
        "players": [player.name for player in setup.players],
        "options": setup.options,
        "rules": setup.rules,
        "rated": setup.ladder is not None,
        "commitment": setup.commitment,
        "seq": 0,
        "clock": setup.clock,
        "clocks": None,
        "draw_offers": [],
        "result": None,
    }
    if setup.ladder:
        header["ladder"] = setup.ladder
    if setup.tournament:
        header["tournament"] = setup.tournament
    if setup.ratings:
        header["ratings"] = setup.ratings
    if setup.series:
        header["series"] = setup.series
    if setup.start:
        header["origin"] = {"match": setup.start.match, "turn": setup.start.turn}
    return header
