"""The `state` message: a match as one seat, or a spectator, may see it."""

from duelhall_protocol.messages import State
from duelhall_server.matches.match import Match


def state_for(match: Match, seat: int | None, now: int) -> State:
    setup, play, ending = match.setup, match.play, match.ending
    showing = play.showing
    clocks = match.read_clocks(now)
    state = State(
        type="state",
        match=setup.id,
        game=setup.game,
        players=[player.name for player in setup.players],
        options=setup.options,
        rules=setup.rules,
        rated=setup.ladder is not None and not (ending and ending.result.reason == "aborted"),
        commitment=setup.commitment,
        seq=match.seq,
        seat=seat,
        turn=match.turn,
        to_move=match.to_move,
        view=showing.views[seat],
        legal=showing.legal if seat == match.to_move and not ending else [],
        clock=setup.clock,
        clocks=list(clocks) if clocks else None,
        last=play.last,
        result=None,
    )
    if setup.ladder:
        state["ladder"] = setup.ladder
    if setup.tournament:
        state["tournament"] = setup.tournament
    if setup.challenge and match.turn == 0 and not ending:
        state["challenge"] = setup.challenge
    if play.seen:
        state["seen"] = play.seen
    if showing.info:
        state["info"] = showing.info
    if match.paused_at is not None:
        state["paused"] = True
    if ending:
        state["result"] = {"winner": ending.result.winner, "reason": ending.result.reason}
        state["seed"] = setup.seed
    return state
