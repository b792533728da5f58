"""Works out what a move would do from the player's own view, so that it reveals no secret."""

from duelhall_games import FastChance, IllegalMove, State, sole_winner
from duelhall_games.play import Play
from duelhall_games.ranking import final_ranks
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Preview, Result
from duelhall_server.matches.match import Match


def preview_moves(match: Match, seat: int, turn: int, moves: list[str]) -> list[Preview]:
    """Return the outcome of each move in a position that is sampled from `seat`'s view."""
    match.check_turn(seat, turn)
    play, chance = match.play, FastChance(0)
    assert isinstance(play, Play), "a running match has its rules"
    if not play.game.can_sample:
        message = f"{play.game.id} has no previews, as it cannot make a position from your view"
        raise Refusal(Code.FORBIDDEN, message)
    if len(play.state.movers()) > 1:
        message = "this turn has no previews, as a move's effect depends on the others made with it"
        raise Refusal(Code.FORBIDDEN, message)
    sampled = play.game.sample(play.view(seat), play.seen, play.options, chance)
    previews = []
    for move in moves:
        after = sampled.copy()
        try:
            events = after.apply_step([move], chance)
        except IllegalMove as illegal:
            raise Refusal(Code.ILLEGAL_MOVE, str(illegal)) from None
        result = _result_of(after, play)
        previews.append(Preview(move=move, events=events, info=after.info(), result=result))
    return previews


def _result_of(state: State, play: Play) -> Result | None:
    if not state.result:
        return None
    ranks = final_ranks(state, play.seat_count, play.out)
    winner = sole_winner(ranks) if play.out else state.result.winner
    return Result(winner=winner, reason=state.result.reason, ranks=ranks)
