"""Works out what a move would do from the player's own view, so that it reveals no secret."""

from duelhall_games import FastChance, IllegalMove
from duelhall_games.play import Play
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Preview, Result
from duelhall_server.matches.match import Match


def preview_moves(match: Match, seat: int, turn: int, moves: list[str]) -> list[Preview]:
    """Return the outcome of each move in a position that is sampled from `seat`'s view."""
    match.check_turn(seat, turn)
    play, chance = match.play, FastChance(0)
    assert isinstance(play, Play), "a running match has its rules"
    sampled = play.game.sample(play.view(seat), play.seen, play.options, chance)
    previews = []
    for move in moves:
        after = sampled.copy()
        try:
            events = after.apply(move, chance)
        except IllegalMove as illegal:
            raise Refusal(Code.ILLEGAL_MOVE, str(illegal)) from None
        result = after.result and Result(winner=after.result.winner, reason=after.result.reason)
        previews.append(Preview(move=move, events=events, info=after.info(), result=result))
    return previews
