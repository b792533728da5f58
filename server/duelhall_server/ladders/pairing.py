"""Chooses which bots of a ladder play next, and in which seats. It does no I/O."""

import random
from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from math import factorial

from duelhall_server.ratings.glicko import Rating

_NEVER = -(2**62)

# Free opponents will do at once if they are worth this share of the best, who may be busy.
_ACCEPTABLE_SHARE = 0.8

# Each meeting in a bot's last few matches multiplies the worth of another by this.
_REPEAT_FACTOR = 0.25
_RECENT = 4

# One choice in so many goes to whom the bot has met least, however far apart they are. Ratings
# assume that strengths lie on a line, and only such matches can show that they form a circle.
_EXPLORE_EVERY = 10

# Every seating of up to five bots is tried, and as many random ones of a larger table.
_MAX_SEATINGS = 120


@dataclass(eq=False)
class Contender:
    """What the pairing remembers of a bot, also when it reconnects."""

    id: int
    owner_key: int
    rating: Rating = field(default_factory=Rating)
    rest_ms: int = 0
    """How long after a match begins it waits to ask for another. Others may pick it sooner."""

    last_paired: int = _NEVER
    waiting_since: int | None = None
    recent: deque[int] = field(default_factory=deque)
    """Its opponents in its last few matches."""

    choices: int = 0
    meetings: Counter[int] = field(default_factory=Counter)
    seats: Counter[int] = field(default_factory=Counter)
    """How often it has had each seat."""

    seats_against: Counter[tuple[int, int]] = field(default_factory=Counter)
    """How often it has had each seat, by opponent and seat."""


def next_table(
    everyone: Collection[Contender],
    free: Collection[Contender],
    seats: int,
    now: int,
    max_wait_ms: int,
) -> list[Contender] | None:
    """Return the bot that has waited longest, then the opponents whose results would tell most.

    Often the only free opponents are those that it has just played. So it waits for better ones,
    and lowers its demands as it waits. After `max_wait_ms` any will do.
    """
    for bot in sorted(free, key=lambda bot: bot.last_paired):
        if now - bot.last_paired < bot.rest_ms:
            continue
        if bot.waiting_since is None:
            bot.waiting_since = now
        worth = _novelty if (bot.choices + 1) % _EXPLORE_EVERY == 0 else _information
        table, total = _fill_table(bot, free, seats, worth)
        if len(table) == seats:
            required_share = _ACCEPTABLE_SHARE * (1 - (now - bot.waiting_since) / max_wait_ms)
            if total >= required_share * _fill_table(bot, everyone, seats, worth)[1]:
                return table
    return None


def _fill_table(
    first: Contender,
    candidates: Collection[Contender],
    seats: int,
    worth: Callable[[Contender, Contender], float],
) -> tuple[list[Contender], float]:
    """Return a table and the worth of all its pairs. It is short if there are too few owners.

    Each seat in turn goes to the bot of a new owner that is worth most to those already seated.
    """
    table, total, worths = [first], 0.0, dict.fromkeys(candidates, 0.0)
    while len(table) < seats:
        worths = {
            other: so_far + worth(table[-1], other)
            for other, so_far in worths.items()
            if other.owner_key != table[-1].owner_key
        }
        if not worths:
            break
        table.append(max(worths, key=lambda other: (worths[other], -other.last_paired)))
        total += worths[table[-1]]
    return table, total


def _novelty(one: Contender, other: Contender) -> float:
    return 1 / (1 + one.meetings[other.id])


def _information(one: Contender, other: Contender) -> float:
    """Score a pairing: highest when the result is open and both ratings are uncertain."""
    expected = 1 / (1 + 10 ** ((other.rating.rating - one.rating.rating) / 400))
    variance = one.rating.deviation**2 + other.rating.deviation**2
    repeats = max(one.recent.count(other.id), other.recent.count(one.id))
    # Cubed, because a ranking is settled between neighbours. benchmarks/pairing.py measures it.
    return (expected * (1 - expected)) ** 3 * variance * _REPEAT_FACTOR**repeats


def meet(table: Sequence[Contender], now: int, rng: random.Random) -> Sequence[Contender]:
    """Record a match that the table's first bot chose, and return its players by seat."""
    table[0].choices += 1
    seating = _fairest_seating(table, rng)
    for seat, bot in enumerate(seating):
        opponents = [other.id for other in table if other is not bot]
        bot.seats[seat] += 1
        bot.seats_against.update((opponent, seat) for opponent in opponents)
        bot.meetings.update(opponents)
        bot.recent = deque([*bot.recent, *opponents], maxlen=_RECENT * len(opponents))
        bot.last_paired, bot.waiting_since = now, None
    return seating


def _fairest_seating(table: Sequence[Contender], rng: random.Random) -> Sequence[Contender]:
    """Give the bots the seats that they have had least against each other, and then overall."""
    size = len(table)
    against = {
        (bot, seat): sum(bot.seats_against[other.id, seat] for other in table)
        for bot in table
        for seat in range(size)
    }

    def repeats(seating: Sequence[Contender]) -> tuple[int, int]:
        return (
            sum(against[bot, seat] for seat, bot in enumerate(seating)),
            sum(bot.seats[seat] for seat, bot in enumerate(seating)),
        )

    if factorial(size) <= _MAX_SEATINGS:
        seatings = list(permutations(table))
    else:
        seatings = [tuple(rng.sample(table, size)) for _ in range(_MAX_SEATINGS)]
    costs = {seating: repeats(seating) for seating in seatings}
    lowest = min(costs.values())
    fairest = [seating for seating, cost in costs.items() if cost == lowest]
    return rng.choice(fairest) if len(fairest) > 1 else fairest[0]
