"""Checks a `state` message against the model of its match."""

from tests.simulation.guarantees import Guarantee

# A field that is not here has not been looked at for secrets.
_FIELDS = {
    *("type", "match", "game", "players", "options", "rules", "rated", "ladder", "tournament"),
    *("challenge", "commitment", "seq", "seat", "turn", "to_move", "view", "legal", "seen", "info"),
    *("clock", "clocks", "paused", "last", "result", "seed", "movers", "out"),
    *("draw_offers", "may", "away", "ratings", "series"),
}


def check_state(state, reader, record, now):
    entries = _count_entries(state, record)
    stage = record.reference.stages[entries]
    _check_result(state, record)
    _check_visibility(state, reader, record)
    _check_seq(state, record, entries)
    record.draws.check_state(state, entries)
    if record.clock and state["result"]:
        Guarantee.CLOCKS.check(state["clocks"] == record.last_clocks, state["clocks"])
    elif record.clock:
        turn = record.turns[state["turn"]]
        turn.check_charge(dict(enumerate(state["clocks"])), stage.movers, now, stored=False)
        if turn.shown_at is None and not state.get("paused"):
            turn.shown_at = now


def _count_entries(state, record):
    stages, told = record.reference.stages, (state["turn"], state["movers"], state.get("out", []))
    if state["result"]:
        Guarantee.MOVES.check(told == stages[-1]._replace(movers=[]), record.id, told, stages[-1])
        return len(stages) - 1
    Guarantee.MOVES.check(told in stages, record.id, "showed what is not stored", told)
    return stages.index(told)


def _check_result(state, record):
    if result := state["result"]:
        heard = (result["winner"], result["reason"]), result["ranks"], state["seed"]
        stored = record.result, record.ranks, record.seed
        if record.is_void and result["reason"] == "void":
            stored = (None, "void"), [1] * len(record.players), record.seed
        Guarantee.ONE_RESULT.check(heard == stored, heard, stored)


def _check_visibility(state, reader, record):
    seat, turn, movers, reference = state["seat"], state["turn"], state["movers"], record.reference
    position = reference.positions[turn]
    Guarantee.SECRETS.check(seat in (None, record.seat_of(reader)), reader, "got seat", seat)
    Guarantee.SECRETS.check(state.keys() <= _FIELDS, state.keys() - _FIELDS)
    Guarantee.SECRETS.check(not (cards := reference.secrets_in(state, turn, seat)), seat, cards)
    Guarantee.SECRETS.check(state["view"] == reference.view(turn, seat), seat, state["view"])
    legal = position.legal if seat in movers else []
    Guarantee.SECRETS.check(state["legal"] == legal, seat, state["legal"])
    last = state["last"]
    if last and last.get("moves") == []:  # A step in which seats only left.
        is_true = last["move"] is None and not position.moves and last["events"] == position.events
    else:
        is_true = last == reference.last(turn, seat)
    Guarantee.SECRETS.check(is_true, seat, last)
    told, due = (state.get("info"), state["players"]), (position.info or None, record.players)
    Guarantee.MOVES.check(told == due, told, due)
    if movers:
        Guarantee.MOVES.check(state["to_move"] == (seat if legal else movers[0]), state["to_move"])


def _check_seq(state, record, entries):
    """Clients drop a `seq` that they have had, so none may stand for two states, or go back."""
    seq, progress = state["seq"], (entries, state["result"] is not None)
    for other_seq, other in record.seqs.items():
        agrees = other == progress or (other_seq != seq and (other_seq < seq) == (other < progress))
        Guarantee.ORDER.check(agrees, record.id, (other_seq, other), (seq, progress))
    record.seqs[seq] = progress
    if not state["result"]:
        record.turns_shown.add(state["turn"])
