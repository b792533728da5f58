"""Checks a `state` message against the model of its match."""

from tests.simulation.guarantees import Guarantee

# A field that is not here has not been looked at for secrets.
_FIELDS = {
    *("type", "match", "game", "players", "options", "rules", "rated", "ladder", "tournament"),
    *("challenge", "commitment", "seq", "seat", "turn", "to_move", "view", "legal", "seen", "info"),
    *("clock", "clocks", "paused", "last", "result", "seed", "movers"),
}


def check_state(state, reader, record, now):
    Guarantee.MOVES.check(
        state["turn"] <= record.turn, record.id, "showed a move before storing it"
    )
    _check_result(state, record)
    _check_visibility(state, reader, record)
    _check_seq(state, record)
    if record.clock and state["result"]:
        Guarantee.CLOCKS.check(state["clocks"] == record.last_clocks, state["clocks"])
    elif record.clock:
        turn = record.turns[state["turn"]]
        turn.check_charge(state["clocks"], now, stored=False)
        if turn.shown_at is None and not state.get("paused"):
            turn.shown_at = now


def _check_result(state, record):
    if result := state["result"]:
        heard = (result["winner"], result["reason"]), state["turn"], state["seed"]
        stored = (None, "void") if record.is_void and heard[0][1] == "void" else record.result
        Guarantee.ONE_RESULT.check(heard == (stored, record.turn, record.seed), heard)


def _check_visibility(state, reader, record):
    seat, turn, reference = state["seat"], state["turn"], record.reference
    position = reference.positions[turn]
    Guarantee.SECRETS.check(seat in (None, record.seat_of(reader)), reader, "got seat", seat)
    Guarantee.SECRETS.check(state.keys() <= _FIELDS, state.keys() - _FIELDS)
    Guarantee.SECRETS.check(not (cards := reference.secrets_in(state, turn, seat)), seat, cards)
    Guarantee.SECRETS.check(state["view"] == reference.view(turn, seat), seat, state["view"])
    legal = position.legal if seat == position.to_move and not state["result"] else []
    Guarantee.SECRETS.check(state["legal"] == legal, seat, state["legal"])
    told = state["to_move"], state["last"], state.get("info"), state["players"]
    due = position.to_move, position.last, position.info or None, record.players
    Guarantee.MOVES.check(told == due, told, due)


def _check_seq(state, record):
    """Clients drop a `seq` that they have had, so none may stand for two states, or go back."""
    seq, progress = state["seq"], (state["turn"], state["result"] is not None)
    for other_seq, other in record.seqs.items():
        agrees = other == progress or (other_seq != seq and (other_seq < seq) == (other < progress))
        Guarantee.ORDER.check(agrees, record.id, (other_seq, other), (seq, progress))
    record.seqs[seq] = progress
