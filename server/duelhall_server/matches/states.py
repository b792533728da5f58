"""The `state` message: a match as one seat, or a spectator, may see it."""

from collections.abc import Iterable

from duelhall_protocol.messages import State
from duelhall_server.matches.boardless import BoardlessPlay
from duelhall_server.matches.match import Match
from duelhall_server.matches.play import Showing


def state_for(match: Match, seat: int | None, now: int) -> State:
    return states_for(match, [seat], now)[0]


def states_for(match: Match, seats: Iterable[int | None], now: int) -> list[State]:
    showing = match.play.showing()
    public = _public(match, showing, now)
    mover = -1 if match.ending else public["to_move"]
    return [
        {
            **public,
            "seat": seat,
            "view": showing.views[seat],
            "legal": showing.legal if seat == mover else [],
        }
        for seat in seats
    ]


def _public(match: Match, showing: Showing, now: int) -> State:
    setup, play, ending = match.setup, match.play, match.ending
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
        seat=None,
        turn=match.turn,
        to_move=match.to_move,
        view=showing.views[None],
        legal=[],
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
    if isinstance(play, BoardlessPlay):
        state["boardless"] = True
    if ending:
        winner, reason = ending.standing_result
        state["result"] = {"winner": winner, "reason": reason}
        state["seed"] = setup.seed
    return state
