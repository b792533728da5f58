"""The facts about a season from which its standings and marks are worked out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


@dataclass(frozen=True)
class Participant:
    """An account that has played in a season."""

    id: int
    name: str
    kind: str
    owner: str | None
    owner_id: int
    """Its own id, if it has no owner."""

    is_listed: bool = True
    """False if it is banned, deleted, withdrawn or not admitted. Its games count for others."""

    entered_at: datetime | None = None
    """When it last entered the ladder."""

    left_at: datetime | None = None
    """When it gave up that entry, by being withdrawn or deleted."""


class OutcomeCount(NamedTuple):
    """The games that ended one way between two versions, from the first one's side."""

    account_id: int
    version: str
    opponent_id: int
    opponent_version: str
    outcome: str
    games: int


class VersionSpan(NamedTuple):
    """When the first and the last game of one account's version began."""

    account_id: int
    version: str
    first: datetime
    last: datetime
    games: int


class SeasonResults(NamedTuple):
    participants: Mapping[int, Participant]
    versions: Mapping[int, str]
    """The label under which each account played last."""

    tallies: Sequence[OutcomeCount]
    spans: Sequence[VersionSpan]
    """Empty unless each bot's latest version is to be ranked."""
