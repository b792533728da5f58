"""Simulates a ladder's season in memory, with the server's pairing, ratings and marks."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from duelhall_server.ladders.pairing import Contender, meet, next_pair
from duelhall_server.ratings.marked_games import MIN_GAMES
from duelhall_server.ratings.marks import Mark, analyse
from duelhall_server.ratings.rules import FinishedMatch, RatedPlayer, RatingRecord, rate_match
from duelhall_server.ratings.season_results import (
    OutcomeCount,
    Participant,
    SeasonResults,
    VersionSpan,
)


@dataclass(eq=False)
class SimulatedBot:
    participant: Participant
    strength: float
    """The true strength in rating points. Elo's formula turns it into a chance to win."""

    contender: Contender
    label: str = "v1"
    is_online: bool = True
    resigns_at_once: bool = False
    loses_to_owner: int | None = None
    record: RatingRecord = field(default_factory=RatingRecord)
    wins: list[bool] = field(default_factory=list)


class Season:
    def __init__(self, seed: int) -> None:
        self.bots: list[SimulatedBot] = []
        self._rng = random.Random(seed)
        self._now = datetime(2030, 1, 1, tzinfo=UTC)
        self._rounds = 0
        self._tallies: Counter[tuple[int, str, int, str, str]] = Counter()
        self._spans: dict[tuple[int, str], VersionSpan] = {}
        self._last_labels: dict[int, str] = {}

    def enter(self, owner: int, strength: float) -> SimulatedBot:
        number = len(self.bots)
        participant = Participant(number, f"bot{number}", "bot", None, owner, entered_at=self._now)
        self.bots.append(SimulatedBot(participant, strength, Contender(number, owner)))
        return self.bots[-1]

    def withdraw(self, bot: SimulatedBot) -> None:
        bot.participant = replace(bot.participant, is_listed=False, left_at=self._now)
        bot.is_online = False

    def play_round(self) -> None:
        """Give each online bot one match, if it has an opponent."""
        self._rounds += 1
        self._now += timedelta(minutes=1)
        free = [bot.contender for bot in self.bots if bot.is_online]
        while pair := next_pair(free, free, self._rounds, 1):
            free = [each for each in free if each not in pair]
            first, second = meet(*pair, self._rounds, self._rng)
            self._play(self.bots[first.id], self.bots[second.id])

    def marks(self) -> dict[str, Mark]:
        """Return the rows that `standings --latest-versions` would show, by name."""
        played = {key: self.bots[key].participant for key in self._last_labels}
        tallies = [OutcomeCount(*key, games) for key, games in self._tallies.items()]
        results = SeasonResults(played, self._last_labels, tallies, list(self._spans.values()))
        return {row.name: row for row in analyse(results, MIN_GAMES).standings}

    def _play(self, first: SimulatedBot, second: SimulatedBot) -> None:
        bots = first, second
        chance = 1 / (1 + 10 ** ((second.strength - first.strength) / 400))
        match = FinishedMatch(int(self._rng.random() >= chance), "line", 30, self._now)
        for seat, bot in enumerate(bots):
            if bot.resigns_at_once:
                match = FinishedMatch(1 - seat, "resignation", 0, self._now)
            elif bot.loses_to_owner == bots[1 - seat].participant.owner_id:
                match = match._replace(winner=1 - seat)
        changes = rate_match(
            [RatedPlayer(bot.participant.owner_id, bot.record) for bot in bots], match
        )
        one, other = keys = [(bot.participant.id, bot.label) for bot in bots]
        self._tallies[*one, *other, "loss" if match.winner else "win"] += 1
        for seat, (bot, change, key) in enumerate(zip(bots, changes, keys, strict=True)):
            bot.record, bot.contender.rating = change.after, change.after.rating
            bot.wins.append(match.winner == seat)
            span = self._spans.get(key, VersionSpan(*key, self._now, self._now, 0))
            self._spans[key] = span._replace(last=self._now, games=span.games + 1)
            self._last_labels[bot.participant.id] = bot.label
