"""Decides which games count towards a bot's mark.

An owner must not be able to drop unlucky results by entering a new bot or a new version label.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from duelhall_server.ratings.season_results import Participant, SeasonResults, VersionSpan

MIN_GAMES = 20

# A mark rests on at least this share of the games of an entry and of those that it replaced. With
# less, an owner could try version labels until one had a lucky run.
_MIN_SHARE = 0.25

# So many games leave little to luck, whatever their share. Without this, a weak first version that
# played for weeks would outweigh a strong last one, and it would pay to keep a bot offline.
_ALWAYS_ENOUGH = 400


Version: TypeAlias = tuple[int, str]
"""An account's id and one of its version labels."""


@dataclass(frozen=True)
class MarkedEntry:
    """A bot on a ladder, with the games of all its versions and of the bots that it replaced."""

    participant: Participant
    version: str
    marked: dict[Version, int]
    """The number of games of each version that the mark rests on."""

    earlier: dict[Version, int]
    """The number of games of each version that the mark leaves out."""

    discarded_entries: list[str]

    @property
    def games(self) -> int:
        return sum(self.marked.values())

    @property
    def discarded_versions(self) -> list[str]:
        return sorted({label for _, label in self.earlier | self.marked} - {self.version, ""})


def marked_entries(season: SeasonResults, min_games: int) -> list[MarkedEntry]:
    """Return each entry that has played, with its games split into marked and earlier ones."""
    final = _final_entries(season.participants.values())
    meetings: defaultdict[int, Counter[Version]] = defaultdict(Counter)
    for row in season.outcome_counts:
        for key in ((row.account_id, row.version), (row.opponent_id, row.opponent_version)):
            meetings[final[key[0]]][key] += row.games
    spans, discarded = defaultdict(list), defaultdict(list)
    for span in season.spans:
        spans[final[span.account_id]].append(span)
    for each in season.participants.values():
        if each.left_at:
            discarded[each.owner_id].append(each.name)
    entries = []
    for account_id, met in sorted(meetings.items()):
        played = {key: count // (season.seats - 1) for key, count in met.items()}
        participant = season.participants[account_id]
        left_out = _earlier_versions(spans[account_id], min_games)
        entries.append(
            MarkedEntry(
                participant,
                season.versions[account_id],
                marked={key: count for key, count in played.items() if key not in left_out},
                earlier={key: count for key, count in played.items() if key in left_out},
                discarded_entries=sorted(discarded[participant.owner_id]),
            )
        )
    return entries


def _final_entries(participants: Collection[Participant]) -> dict[int, int]:
    """Map each account to the entry that carries its games: the last to replace it, or itself.

    A bot replaces those of its owner that had left the ladder before it entered.
    """
    by_owner = defaultdict(list)
    for each in participants:
        if each.entered_at:
            by_owner[each.owner_id].append((each.entered_at, each.id, each.left_at))
    final = {each.id: each.id for each in participants}
    for entries in by_owner.values():
        entries.sort()
        for index in reversed(range(len(entries))):
            _, account_id, left_at = entries[index]
            later = (
                key for entered, key, _ in entries[index + 1 :] if left_at and left_at <= entered
            )
            final[account_id] = final[next(later, account_id)]
    return final


def _earlier_versions(spans: Iterable[VersionSpan], min_games: int) -> set[Version]:
    """Return the versions of one entry that its mark leaves out.

    The mark rests on the latest versions, as far back as it takes to have enough games. It takes
    every game since some moment, so going back to an old label skips nothing in between.
    """
    ordered = sorted(spans, key=lambda span: span.first)
    remaining = sum(span.games for span in ordered)
    enough = max(min_games, min(_MIN_SHARE * remaining, _ALWAYS_ENOUGH))
    cut, latest = 0, None
    for index, span in enumerate(ordered):
        if remaining >= enough and latest and latest < span.first:
            cut = index
        remaining -= span.games
        latest = max(latest or span.last, span.last)
    return {(span.account_id, span.version) for span in ordered[:cut]}
