"""Finds secrets that a game gives away outside its views.

A game says what is secret through `view` and `view_move`. So this plays twins: two games that
differ in a move, in their luck or in what is hidden. A seat whose views do not tell the twins apart
must not be able to by any other part of its `state` message.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias, cast

from msgspec.structs import replace

from duelhall_games import Chance, FastChance, IllegalMove, Json
from duelhall_games.play import Play
from duelhall_lab.conformance.sampling import (
    ContractError,
    Sample,
    after_step,
    pick,
    random_moves,
    sampled_state,
    spread,
)
from duelhall_protocol.messages import MatchHeader

# The fields that describe the position as it is, and not the way to it.
_STANDING_FIELDS = ("info", "legal", "labels", "movers", "out")

_TWIN_STEPS = 4
_PROBES_PER_GAME = 40

_Difference: TypeAlias = tuple[str, Any, Any]


def secrets(sample: Sample) -> None:
    """No secret move, card or draw reaches another seat or a spectator by any field."""
    chance = FastChance(sample.seed)
    for plays in (*sample.usual_games, *sample.other_games):
        for play in spread(plays[:-1], _PROBES_PER_GAME):
            check_secrets(play, chance)


def check_secrets(play: Play, chance: Chance) -> None:
    """Try a random step from a running game, and raise `ContractError` at a leak."""
    moves = random_moves(play, chance)
    after = after_step(play, moves)
    mover = pick(list(moves), chance)
    if others := [move for move in play.state.legal_for(mover) if move != moves[mover]]:
        other = pick(others, chance)
        twin = after_step(play, moves | {mover: other})
        _check_other_move(play, after, twin, mover, (moves[mover], other), chance)
    with_other_luck = after_step(replace(play, secret=play.secret + b"twin"), moves)
    for seat in _observers(play):
        _check_events(after, with_other_luck, seat)
    if play.game.can_sample:
        for seat in dict.fromkeys([mover, pick(_observers(play), chance)]):
            _check_other_hidden_state(play, after, moves, seat, chance)


def messages_of(play: Play) -> list[Json]:
    """Return the `state` of each seat and then of a spectator, without its header."""
    return _messages(play, _observers(play))


def message_for(play: Play, seat: int | None) -> Json:
    """Return the `state` of one seat, or of a spectator, without its header."""
    return _messages(play, [seat])[0]


def _messages(play: Play, seats: list[int | None]) -> list[Json]:
    return cast(list[Json], play.states(cast(MatchHeader, {"result": play.result}), seats))


def _check_other_move(
    before: Play, one: Play, twin: Play, mover: int, moves: tuple[str, str], chance: Chance
) -> None:
    changes = list(_differences(one.state.position(), twin.state.position()))
    if one.result or twin.result or not changes:
        return
    # A public move may leave no trace in a view, if `remember` keeps it or a shuffle has buried it.
    is_stored = any(tuple(values) == moves for _, *values in changes)
    may_be_public = one.seen != twin.seen or (one.draws > before.draws and not is_stored)
    what = f"whether seat {mover} played {moves[0]} or {moves[1]}"
    for ours, theirs in zip(messages_of(one), messages_of(twin), strict=True):
        if (seat := ours["seat"]) == mover:
            continue
        is_declared = _shown_move(ours, mover) == _shown_move(theirs, mover)
        if ours["view"] == theirs["view"] and (is_declared or not may_be_public):
            if difference := next(_differences(ours, theirs), None):
                raise ContractError(
                    f"the view hides from {_name(seat)} {what}, but `{difference[0]}` tells. "
                    "Keep a secret move out of `view_move`, the events and `info`. "
                    "Show a public one in the view, or keep it in `remember`"
                )
            _check_later_steps(one, twin, seat, what, chance)
        elif is_declared:
            for path, *values in _differences(ours, theirs):
                if tuple(values) == moves:
                    problem = f"`view_move` hides from {_name(seat)} {what}, but `{path}` tells"
                    raise ContractError(problem)


def _check_later_steps(one: Play, twin: Play, seat: int | None, what: str, chance: Chance) -> None:
    """Play the same moves in both games, for as long as `seat` should see no difference."""
    for _ in range(_TWIN_STEPS):
        moves = random_moves(one, chance)
        try:
            one, twin = after_step(one, moves), after_step(twin, moves)
        except IllegalMove:
            return
        if one.result or twin.result or one.last != twin.last or one.view(seat) != twin.view(seat):
            return
        _check_standing_fields(one, twin, seat, what)


def _check_other_hidden_state(
    play: Play, after: Play, moves: dict[int, str], seat: int | None, chance: Chance
) -> None:
    if (state := sampled_state(play, seat, chance)) is None:
        return
    twin = replace(play, state=state)
    if twin.view(seat) != play.view(seat):
        raise ContractError(f"the view of {_name(seat)} depends on what it cannot see")
    _check_standing_fields(play, twin, seat, "some hidden state")
    if all(move in twin.state.legal_for(mover) for mover, move in moves.items()):
        _check_events(after, after_step(twin, moves), seat)


def _check_standing_fields(one: Play, twin: Play, seat: int | None, what: str) -> None:
    ours, theirs = message_for(one, seat), message_for(twin, seat)
    for field in _STANDING_FIELDS:
        if ours.get(field) != theirs.get(field):
            raise ContractError(f"the view hides from {_name(seat)} {what}, but `{field}` tells")


def _check_events(one: Play, twin: Play, seat: int | None) -> None:
    """Raise if the events name something that only another seat's view has, such as a draw."""
    assert one.last and twin.last
    told = list(_differences(one.last["events"], twin.last["events"], "last.events"))
    if not told or one.result or twin.result:
        return
    if one.seen != twin.seen or one.view(seat) != twin.view(seat):
        return  # The game means to reveal something here.
    for other in range(one.seat_count):
        for place, *secret in _differences(one.view(other), twin.view(other), "view"):
            for path, *values in told:
                if values == secret:
                    problem = f"`{path}` tells {_name(seat)} the `{place}` of seat {other}"
                    raise ContractError(problem)


def _shown_move(message: Json, mover: int) -> object:
    last = message["last"]
    return next(each["move"] for each in last.get("moves", [last]) if each["seat"] == mover)


def _observers(play: Play) -> list[int | None]:
    return [*range(play.seat_count), None]


def _name(seat: int | None) -> str:
    return "a spectator" if seat is None else f"seat {seat}"


def _differences(one: Any, other: Any, path: str = "") -> Iterator[_Difference]:
    """Yield the path and both values of each innermost place where two JSON values differ."""
    if one == other:
        return
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from _differences(one.get(key), other.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from _differences(pair[0], pair[1], f"{path}.{index}")
    else:
        yield path, one, other
