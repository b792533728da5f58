"""What a move would do, worked out from the asker's own view, so that it can tell no secret."""

from duelhall_games import FastChance, IllegalMove
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Preview, Result
from duelhall_server.matches.match import Match
from duelhall_server.matches.play import Play


def previews(match: Match, seat: int, turn: int, moves: list[str]) -> list[Preview]:
    match.check_turn(seat, turn)
    play, chance = match.play, FastChance(0)
    assert isinstance(play, Play), "a running match has its rules"
    guess = play.game.sample(play.showing().views[seat], play.seen, match.setup.options, chance)
    answers = []
    for move in moves:
        after = guess.copy()
        try:
            events = after.apply(move, chance)
        except IllegalMove as illegal:
            raise Refusal(Code.ILLEGAL_MOVE, str(illegal)) from None
        result = after.result and Result(winner=after.result.winner, reason=after.result.reason)
        answers.append(Preview(move=move, events=events, info=after.info(), result=result))
    return answers
