"""Chooses which two bots of a ladder play next, and who moves first. It does no I/O."""

import random
from collections import Counter, deque
from collections.abc import Collection
from dataclasses import dataclass, field

from duelhall_server.ratings.glicko import Rating

_NEVER = -(2**62)

# A free opponent will do at once if it is worth this share of the best, who may be busy.
_ACCEPTABLE_SHARE = 0.8

# Each meeting among a bot's last few multiplies the worth of another by this.
_REPEAT_FACTOR = 0.25
_RECENT = 4

# One choice in so many goes to whom the bot has met least, however far apart they are. Ratings
# assume that strengths lie on a line, and only such matches can show that they form a circle.
_EXPLORE_EVERY = 10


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
    recent: deque[int] = field(default_factory=lambda: deque(maxlen=_RECENT))
    choices: int = 0
    meetings: Counter[int] = field(default_factory=Counter)
    first_moves: Counter[int] = field(default_factory=Counter)
    """How many more times it has moved first than second, by opponent."""


def next_pair(
    everyone: Collection[Contender], free: Collection[Contender], now: int, max_wait_ms: int
) -> tuple[Contender, Contender] | None:
    """Pair the bot that has waited longest with the opponent whose result would tell most.

    Often the only free opponent is the one that it has just played. So it waits for a better one,
    and lowers its demands as it waits. After `max_wait_ms` anyone will do.
    """
    for bot in sorted(free, key=lambda bot: bot.last_paired):
        if now - bot.last_paired < bot.rest_ms:
            continue
        if bot.waiting_since is None:
            bot.waiting_since = now
        worth = _novelty if (bot.choices + 1) % _EXPLORE_EVERY == 0 else _information
        worths = {
            other: worth(bot, other) for other in everyone if other.owner_key != bot.owner_key
        }
        if available := [other for other in free if other in worths]:
            best = max(available, key=lambda other: (worths[other], -other.last_paired))
            required_share = _ACCEPTABLE_SHARE * (1 - (now - bot.waiting_since) / max_wait_ms)
            if worths[best] >= required_share * max(worths.values()):
                return bot, best
    return None


def _novelty(one: Contender, other: Contender) -> float:
    return 1 / (1 + one.meetings[other.id])


def _information(one: Contender, other: Contender) -> float:
    """Score a pairing: highest when the result is open and both ratings are uncertain."""
    expected = 1 / (1 + 10 ** ((other.rating.rating - one.rating.rating) / 400))
    variance = one.rating.deviation**2 + other.rating.deviation**2
    repeats = max(one.recent.count(other.id), other.recent.count(one.id))
    # Cubed, because a ranking is settled between neighbours. benchmarks/pairing.py measures it.
    return (expected * (1 - expected)) ** 3 * variance * _REPEAT_FACTOR**repeats


def meet(
    one: Contender, other: Contender, now: int, rng: random.Random
) -> tuple[Contender, Contender]:
    """Record a match that `one` chose, and return its players in the order of their seats."""
    one.choices += 1
    # Balance the first moves between these two, and if they are level, over all their matches.
    lead = one.first_moves[other.id] or one.first_moves.total() - other.first_moves.total()
    first, second = (other, one) if (lead or rng.choice((-1, 1))) > 0 else (one, other)
    for bot, opponent, change in ((first, second, 1), (second, first, -1)):
        bot.first_moves[opponent.id] += change
        bot.meetings[opponent.id] += 1
        bot.recent.append(opponent.id)
        bot.last_paired, bot.waiting_since = now, None
    return first, second
