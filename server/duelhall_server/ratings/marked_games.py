"""Decides which games a mark rests on, so that a new bot or a new label cannot shed bad luck."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from duelhall_server.ratings.season_results import Participant, SeasonResults, VersionSpan

MIN_GAMES = 20

# Of all games of an entry and those that it replaced. Any less, and an owner could try labels
# until one had a lucky run.
_MIN_SHARE = 0.25

# So many games leave little to luck, whatever their share. Without this, a weak first version that
# played for weeks would outweigh a strong last one, and it would pay to keep a bot offline.
_ALWAYS_ENOUGH = 400


Version: TypeAlias = tuple[int, str]
"""An account and one of its labels."""


@dataclass(frozen=True)
class MarkedEntry:
    """An entry, with the games of all its versions and of the entries that it replaced."""

    participant: Participant
    version: str
    marked: dict[Version, int]
    """How many games each version played, for those that the mark rests on."""

    earlier: dict[Version, int]
    discarded_entries: list[str]

    @property
    def games(self) -> int:
        return sum(self.marked.values())

    @property
    def discarded_versions(self) -> list[str]:
        return sorted({label for _, label in self.earlier | self.marked} - {self.version, ""})


def marked_entries(season: SeasonResults, min_games: int) -> list[MarkedEntry]:
    final = _final_entries(season.participants.values())
    games: defaultdict[int, Counter[Version]] = defaultdict(Counter)
    for tally in season.tallies:
        for key in ((tally.account_id, tally.version), (tally.opponent_id, tally.opponent_version)):
            games[final[key[0]]][key] += tally.games
    spans, discarded = defaultdict(list), defaultdict(list)
    for span in season.spans:
        spans[final[span.account_id]].append(span)
    for each in season.participants.values():
        if each.left_at:
            discarded[each.owner_id].append(each.name)
    entries = []
    for account_id, played in sorted(games.items()):
        participant = season.participants[account_id]
        early = _earlier_versions(spans[account_id], min_games)
        entries.append(
            MarkedEntry(
                participant,
                season.versions[account_id],
                marked={key: count for key, count in played.items() if key not in early},
                earlier={key: count for key, count in played.items() if key in early},
                discarded_entries=sorted(discarded[participant.owner_id]),
            )
        )
    return entries


def _final_entries(participants: Collection[Participant]) -> dict[int, int]:
    """Maps each account to the entry that carries its games: the last to replace it, or itself.

    A bot replaces those of its owner that had left the ladder before it entered.
    """
    by_owner = defaultdict(list)
    for each in participants:
        if each.entered_at:
            by_owner[each.owner_id].append((each.entered_at, each.id, each.left_at))
    final = {each.id: each.id for each in participants}
    for entries in by_owner.values():
        entries.sort()
        for place in reversed(range(len(entries))):
            _, account_id, left_at = entries[place]
            later = (
                key for entered, key, _ in entries[place + 1 :] if left_at and left_at <= entered
            )
            final[account_id] = final[next(later, account_id)]
    return final


def _earlier_versions(spans: Iterable[VersionSpan], min_games: int) -> set[Version]:
    """Returns those of one entry's versions that its mark leaves out.

    The mark rests on the latest versions, as far back as it takes to have enough games. It takes
    every game since some moment, so going back to an old label skips nothing in between.
    """
    ordered = sorted(spans, key=lambda span: span.first)
    left = sum(span.games for span in ordered)
    enough = max(min_games, min(_MIN_SHARE * left, _ALWAYS_ENOUGH))
    cut, latest = 0, None
    for place, span in enumerate(ordered):
        if left >= enough and latest and latest < span.first:
            cut = place
        left -= span.games
        latest = max(latest or span.last, span.last)
    return {(span.account_id, span.version) for span in ordered[:cut]}
