"""The commands that offer, accept and decline a draw. Like those of `Match`, they are pure.

A match is drawn when every seat that still plays agrees. Those seats share the first rank.
"""

from msgspec.structs import replace

from duelhall_protocol import Code, Refusal
from duelhall_server.matches.log import AGREED_DRAW
from duelhall_server.matches.match import Match, Step


def offer(match: Match, seat: int, now: int) -> Step | None:
    """Offer a draw. If one is on offer already, this accepts it."""
    match.check_playing(seat)
    if match.agreeing_seats():
        return accept(match, seat, now)
    offers = match.draw_offers
    if why := match.permissions.why_no_draw or offers.why_no_offer(seat, match.turn):
        raise Refusal(Code.FORBIDDEN, why)
    offers = replace(offers, made=(*offers.made, (seat, match.turn)))
    return _with_agreeing(replace(match, draw_offers=offers), (seat,), now)


def accept(match: Match, seat: int, now: int) -> Step | None:
    """Agree to the draw on offer. Return None if the seat has agreed already."""
    agreeing = _on_offer(match, seat)
    if seat in agreeing:
        return None
    if len(agreeing) + 1 < len(match.seats_playing()):
        return _with_agreeing(match, (*agreeing, seat), now)
    ranks_out = {each.seat: each.rank for each in match.play.out}
    ranks = tuple(ranks_out.get(each, 1) for each in range(len(match.setup.players)))
    return Step(match.ended(AGREED_DRAW, ranks, now))


def decline(match: Match, seat: int, now: int) -> Step:
    """Turn down the draw on offer, for all seats. One that has agreed may still do so."""
    _on_offer(match, seat)
    return _with_agreeing(match, (), now)


def _on_offer(match: Match, seat: int) -> tuple[int, ...]:
    """Return the seats that agree to a draw. Refuses unless `seat` has an offer to answer."""
    match.check_playing(seat)
    if not (agreeing := match.agreeing_seats()):
        raise Refusal(Code.NOT_FOUND, "no draw is on offer; a move or an answer has ended any")
    return agreeing


def _with_agreeing(match: Match, seats: tuple[int, ...], now: int) -> Step:
    """Return the step after which these seats agree. It starts a commit gap, as a move does."""
    offers = replace(
        match.draw_offers,
        seats=seats,
        entries=len(match.moves),
        seats_out=len(match.play.out),
        changes=match.draw_offers.changes + 1,
    )
    clocks = match.clocks and match.clocks.all_stopped(now)
    return Step(replace(match, draw_offers=offers, clocks=clocks))
