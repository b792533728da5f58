"""Checks of a game's positions, copies, keys and samples. Each docstring is what a report says."""

import copy
import json
from collections.abc import Iterator
from typing import Any

from duelhall_games import BadPosition, FastChance, Json, State
from duelhall_lab.conformance.sampling import (
    NotApplicableError,
    Sample,
    moves_of_other_movers,
    pick,
    require,
    sampled_state,
    spread,
)

_ODD_VALUES: list[object] = [
    None,
    True,
    -1,
    0,
    1,
    2,
    10**6,
    10**6 + 1,
    2**64,
    1.5,
    "",
    "x",
    [],
    [[]],
    {},
]
_DAMAGES = 150


def round_trips(sample: Sample) -> None:
    """A position comes back from its JSON as it was."""
    for play in sample.plays:
        position = json.loads(json.dumps(play.state.position()))
        restored = sample.game.from_position(position, play.options)
        _require_equal(restored, play.state, "after `from_position`")


def copies(sample: Sample) -> None:
    """A copy is whole, also when it is made over a spare state."""
    for play, spare in zip(sample.plays, reversed(sample.plays), strict=True):
        state = play.state
        for clone in (state.copy(), state.copy_over(spare.state.copy())):
            _require_equal(clone, state, "in a copy")
            is_same = (clone.turn, clone.is_quiet()) == (state.turn, state.is_quiet())
            require(is_same, "`turn` or `is_quiet` differs in a copy")


def keys(sample: Sample) -> None:
    """Different positions have different keys."""
    if not any(play.state.key() for play in sample.plays):
        raise NotApplicableError("key")
    by_key: dict[int, Json] = {}
    for play in sample.plays:
        key, position = play.state.key(), play.state.position()
        require(key, "one state has no key, and others have")
        require(by_key.setdefault(key, position) == position, f"two positions have the key {key}")


def samples(sample: Sample) -> None:
    """A sampled state looks the same as the real one to the seat that it is sampled for."""
    if not (game := sample.game).can_sample:
        raise NotApplicableError("sample")
    others = [play for plays in sample.other_games[:2] for play in spread(plays, 200)]
    for play in (*sample.plays, *others):
        state = play.state
        for seat in (*range(play.seat_count), None):
            view = play.view(seat)
            if (drawn := sampled_state(play, seat, FastChance(play.turn))) is None:
                continue
            require(
                game.view(drawn.position(), seat, play.options) == view,
                "a sample has another view, so the view depends on what its seat cannot see",
            )
            is_same = (drawn.info(), drawn.result) == (state.info(), state.result)
            require(is_same, "a sample has another `info` or `result`")
            if seat is not None and seat in play.movers:
                is_same = drawn.legal_for(seat) == state.legal_for(seat)
                require(is_same, "a sample has other legal moves")


def damaged_positions(sample: Sample) -> None:
    """A damaged position is refused with `BadPosition`, or can be played on."""
    game, chance = sample.game, FastChance(sample.seed)
    values = _ODD_VALUES + [card["id"] for card in game.rules.get("cards", [])[::10]]
    for _ in range(_DAMAGES):
        play = pick(sample.usual_games, chance)[0]
        whole, position = play.state.position(), play.state.position()
        holder, key = pick(list(_places_in(position)), chance)
        if chance.below(2):
            holder[key] = copy.deepcopy(pick(values, chance))
        else:
            del holder[key]
        try:
            state = game.from_position(position, play.options)
        except BadPosition as refusal:
            require(str(refusal).startswith("position"), f"{refusal!r} must begin with 'position'")
            continue
        # A field that may be left out comes back.
        require(state.position() == whole | position, f"a damaged `{key}` was silently changed")
        others = moves_of_other_movers(state)
        for move in state.legal()[:8]:
            require(state.copy().apply_step([move, *others], chance), f"{move} has no events")


def _require_equal(one: State, other: State, where: str) -> None:
    for method in ("position", "legal", "info", "key", "eliminated"):
        require(getattr(one, method)() == getattr(other, method)(), f"`{method}` differs {where}")
    require((one.result, one.to_move) == (other.result, other.to_move), f"the turn differs {where}")
    method = "ranks" if other.result else "movers"
    require(getattr(one, method)() == getattr(other, method)(), f"`{method}` differs {where}")


def _places_in(value: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each dictionary with each of its keys, and each list with its first three indexes."""
    for key in list(value) if isinstance(value, dict) else range(min(len(value), 3)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places_in(value[key])
