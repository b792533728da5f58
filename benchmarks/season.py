"""Simulates a ladder's season in memory, with the server's pairing, ratings and marks."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

from duelhall_server.ladders.pairing import Contender, meet, next_table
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
    """Whether it finished in the upper half, for each match."""


class Season:
    def __init__(self, seed: int, seats: int = 2) -> None:
        self.seats = seats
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
        """Give each online bot one match, if it has opponents."""
        self._rounds += 1
        self._now += timedelta(minutes=1)
        free = [bot.contender for bot in self.bots if bot.is_online]
        while table := next_table(free, free, self.seats, self._rounds, 1):
            free = [each for each in free if each not in table]
            self._play([self.bots[each.id] for each in meet(table, self._rounds, self._rng)])

    def marks(self) -> dict[str, Mark]:
        """Return the rows that `standings --latest-versions` would show, by name."""
        played = {key: self.bots[key].participant for key in self._last_labels}
        tallies = [OutcomeCount(*key, games) for key, games in self._tallies.items()]
        results = SeasonResults(
            played, self._last_labels, tallies, list(self._spans.values()), self.seats
        )
        return {row.name: row for row in analyse(results, MIN_GAMES).standings}

    def _draw_order(self, bots: list[SimulatedBot]) -> list[SimulatedBot]:
        """Return the bots best first. Each two are ordered as Elo's formula expects."""
        left, order = list(bots), []
        while len(left) > 1:
            order += self._rng.choices(left, [10 ** (bot.strength / 400) for bot in left])
            left.remove(order[-1])
        return order + left

    def _play(self, bots: list[SimulatedBot]) -> None:
        order, owners = self._draw_order(bots), {bot.participant.owner_id for bot in bots}
        order.sort(key=lambda bot: (bot.resigns_at_once, bot.loses_to_owner in owners))
        ranks = [1 + order.index(bot) for bot in bots]
        left_turns = {seat: 0 for seat, bot in enumerate(bots) if bot.resigns_at_once}
        changes = rate_match(
            [RatedPlayer(bot.participant.owner_id, bot.record) for bot in bots],
            FinishedMatch(ranks, "line", 30, self._now, left_turns),
        )
        keys = [(bot.participant.id, bot.label) for bot in bots]
        for one, other in combinations(range(self.seats), 2):
            outcome = "win" if ranks[one] < ranks[other] else "loss"
            self._tallies[*keys[one], *keys[other], outcome] += 1
        for seat, (bot, change, key) in enumerate(zip(bots, changes, keys, strict=True)):
            bot.record, bot.contender.rating = change.after, change.after.rating
            bot.wins.append(ranks[seat] <= self.seats / 2)
            span = self._spans.get(key, VersionSpan(*key, self._now, self._now, 0))
            self._spans[key] = span._replace(last=self._now, games=span.games + 1)
            self._last_labels[bot.participant.id] = bot.label
