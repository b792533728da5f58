"""What a runner gives to each of its hosted bots."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from duelhall_ops.runner.api import CachingHttpClient, RunnerApi
from duelhall_ops.runner.builds import BuildStore
from duelhall_ops.runner.capacity import Capacity, ChallengeSeats
from duelhall_ops.runner.host import Host


@dataclass(eq=False)
class BotContext:
    """The parts that all the bots of a runner share, so that an idle bot is little but a socket."""

    url: str
    http: CachingHttpClient
    api: RunnerApi
    host: Host
    builds: BuildStore
    capacity: Capacity
    send_log: Callable[[str, int, str], object]
    """Takes a match, a seat and its log."""

    machine_id: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)
    challenge_seats: ChallengeSeats = field(default_factory=ChallengeSeats)
    choosing_deck: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Choosing a deck may take a process, and all the bots would start theirs at once."""
