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
    """The id of its owner, or its own if it has none."""

    is_listed: bool = True
    """False if it is banned, deleted, withdrawn or not admitted. Its games count for others."""

    entered_at: datetime | None = None
    """When it last entered the ladder."""

    left_at: datetime | None = None
    """When it gave up that entry, by being withdrawn or deleted."""


class OutcomeCount(NamedTuple):
    """How often one version finished ahead of another (`win`), level with it, or behind it."""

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
    """Who played in a season, and the results between them."""

    participants: Mapping[int, Participant]
    versions: Mapping[int, str]
    """The label under which each account played last."""

    outcome_counts: Sequence[OutcomeCount]
    spans: Sequence[VersionSpan]
    """Empty, unless each bot is to be marked on its latest versions."""

    seats: int = 2
    """The seats of each match. A match is in `outcome_counts` once for each two of them."""
