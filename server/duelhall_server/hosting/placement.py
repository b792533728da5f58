"""Chooses a runner for each bot and each build. These are pure functions."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple


class BotToPlace(NamedTuple):
    id: int
    runner: str | None
    unable: Collection[str] = ()
    """The runners that cannot build one of its versions."""

    is_playing: bool = False
    is_movable: bool = True
    """False if its matches may last so long that it should not wait for their end to move."""


class BuildToPlace(NamedTuple):
    id: str
    owner: int
    runner: str | None
    unable: Collection[str] = ()


def place_bots(bots: Collection[BotToPlace], room: Mapping[str, int]) -> dict[int, str | None]:
    """Return where each bot should be, so that the runners have about as many each.

    `room` is the most bots that each runner takes. One that is not in it keeps what it has.
    """
    load = Counter(bot.runner for bot in bots if bot.runner)
    places = {}
    for bot in sorted(bots, key=_urgency):
        place = emptiest = _emptiest(load, room, bot.unable)
        if bot.runner and bot.runner not in bot.unable:
            is_uneven = emptiest is not None and load[bot.runner] > load[emptiest] + 1
            if not (is_uneven and bot.is_movable and bot.runner in room):
                place = bot.runner
        if bot.runner:
            load[bot.runner] -= 1
        if place:
            load[place] += 1
        places[bot.id] = place
    return places


def place_builds(builds: Collection[BuildToPlace], slots: Mapping[str, int]) -> dict[str, str]:
    """Return a runner for each waiting build that can start. `builds` has the oldest first.

    Owners take turns, so that one with many uploads keeps nobody else waiting.
    """
    load = Counter(build.runner for build in builds if build.runner)
    turns = Counter(build.owner for build in builds if build.runner)
    waiting = []
    for build in builds:
        if not build.runner:
            turns[build.owner] += 1
            waiting.append((turns[build.owner], build))
    places = {}
    for _, build in sorted(waiting, key=lambda each: each[0]):
        if runner := _emptiest(load, slots, build.unable):
            load[runner] += 1
            places[build.id] = runner
    return places


def _urgency(bot: BotToPlace) -> tuple[int, int]:
    """Order bots without a runner first, as a match may wait for one, and busy ones last."""
    if bot.runner is None:
        return (0 if bot.is_playing else 1), bot.id
    return (3 if bot.is_playing else 2), bot.id


def _emptiest(load: Counter[str], room: Mapping[str, int], unable: Collection[str]) -> str | None:
    free = (each for each in room if load[each] < room[each] and each not in unable)
    return min(free, key=load.__getitem__, default=None)
