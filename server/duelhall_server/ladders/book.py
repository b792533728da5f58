"""A season's ratings as a value. Live results and a recount from history share this arithmetic."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from duelhall_server.ladders.glicko import Rating


class Kept(NamedTuple):
    rating: Rating
    games: int
    finish: int
    """Of its latest match, which tells an account's current version."""


Versions: TypeAlias = Mapping[str, Kept]
Book: TypeAlias = dict[int, Versions]
"""By account."""


class Change(NamedTuple):
    before: Rating
    after: Kept


def going_in(versions: Versions, version: str) -> Rating:
    if version in versions:
        return versions[version].rating
    if versions:
        return max(versions.values(), key=lambda kept: kept.finish).rating.for_new_version()
    return Rating()


def changes(sides: Sequence[tuple[Versions, str]], winner: int | None, finish: int) -> list[Change]:
    """What one match does to each seat, given its account's versions and the one that played."""
    before = [going_in(*side) for side in sides]
    result = []
    for seat, (versions, version) in enumerate(sides):
        score = 0.5 if winner is None else float(winner == seat)
        after = before[seat].after([(before[1 - seat], score)])
        games = versions[version].games if version in versions else 0
        result.append(Change(before[seat], Kept(after, games + 1, finish)))
    return result
