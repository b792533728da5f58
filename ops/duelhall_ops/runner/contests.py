"""Keeps a hosted bot on its ladders and checked in for its tournaments."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from duelhall.client import Client
from duelhall.errors import BotError, Disconnected
from duelhall.http import HttpClient
from duelhall.reconnect import is_temporary
from duelhall_ops.runner.api import Version
from duelhall_ops.runner.capacity import Capacity
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Deck

RETRY_S = 30.0
"""How often a refused entry is tried again, since an operator may change the terms."""

# A hosted bot never goes offline, and would otherwise fill the database and keep a core busy for
# ever. After so many matches of a version on a ladder, it asks for the next only after so long.
_RESTS_MS = ((400, 5 * 60_000), (100, 10_000), (0, 0))


@dataclass(frozen=True)
class Entries:
    """The contests that a bot is to be in, each with the version that is to play it."""

    ladders: Mapping[str, Version] = field(default_factory=dict)
    tournaments: Mapping[str, Version] = field(default_factory=dict)
    is_paused: bool = False


@dataclass(eq=False)
class Contests:
    """Brings a bot's places in line with its `Entries`. A refusal only adds to `problems`.

    `on_change` is called when `problems` may have changed.
    """

    http: HttpClient
    deck_for: Callable[[str, Version], Awaitable[str | Deck | None]]
    on_change: Callable[[], object]

    def __post_init__(self) -> None:
        self.problems: list[str] = []
        self._entries = Entries()
        self._joined: dict[str, tuple[int, str | Deck | None] | None] = {}
        """The rest and the deck with which it has joined each ladder, or None if that is unsure."""
        self._to_renew: set[str] = set()
        self._checked_in: dict[str, Version] = {}
        """The version whose deck each check-in has."""
        self._matches: Counter[str] = Counter()
        self._changed = asyncio.Event()
        self._not_before = 0.0

    def update(self, entries: Entries) -> None:
        if entries != self._entries:
            self._entries, self._not_before = entries, 0
            self._changed.set()

    def on_new_version(self) -> None:
        self._matches.clear()

    def on_ladder_match(self, ladder: str) -> None:
        """Choose the deck and the rest for the next match, which may follow this one at once."""
        self._matches[ladder] += 1
        self._to_renew.add(ladder)
        self._changed.set()

    def on_dismissed(self) -> None:
        """Join again, but only once a withdrawal would have changed the entries."""
        self._joined = dict.fromkeys(self._joined)
        self._not_before = time.monotonic() + RETRY_S

    async def keep_entered(self, client: Client, capacity: Capacity) -> None:
        """Follow the entries on one connection, until that ends or this is cancelled."""
        self._joined.clear()
        while True:
            self._changed.clear()
            delay_s = self._not_before - time.monotonic()
            if delay_s <= 0:
                try:
                    delay_s = await self._enter_all(client, capacity)
                except (Disconnected, Refusal):
                    delay_s = 1
            with suppress(TimeoutError):
                async with asyncio.timeout(delay_s):
                    await self._changed.wait()

    async def _enter_all(self, client: Client, capacity: Capacity) -> float:
        """Make every change that is due, and return the seconds until the next look."""
        entries, problems, delay_s = self._entries, [], RETRY_S
        for ladder in self._joined.keys() - entries.ladders.keys():
            await _leave(client.leave_ladder(ladder))
            del self._joined[ladder]
        for tournament in self._checked_in.keys() - entries.tournaments.keys():
            await _leave(client.request("check_out", tournament=tournament))
            del self._checked_in[tournament]
        wanted = [("ladder", *entry) for entry in entries.ladders.items()]
        wanted += [("tournament", *entry) for entry in entries.tournaments.items()]
        for kind, name, version in [] if entries.is_paused else wanted:
            try:
                await self._enter(client, capacity, kind, name, version)
            except BotError as error:
                problems.append(f"it is not playing in the {kind} {name}: {error}")
                if name in self._joined:
                    await _leave(client.leave_ladder(name))
                    del self._joined[name]
            except Refusal as refusal:
                if refusal.retry_after_ms is not None or is_temporary(refusal):
                    delay_s = min(delay_s, (refusal.retry_after_ms or 1000) / 1000)
                else:
                    problems.append(f"the {kind} {name} refuses it: {refusal}")
        self.problems = problems
        self.on_change()
        return delay_s

    async def _enter(
        self, client: Client, capacity: Capacity, kind: str, name: str, version: Version
    ) -> None:
        """Join a ladder or check in for a tournament. Raise `BotError` if it cannot play there."""
        listed = (await self.http.request("GET", f"/{kind}s"))[f"{kind}s"]
        if not (terms := next((each for each in listed if each["name"] == name), None)):
            raise Refusal(Code.UNAVAILABLE, "it is newer than the list")
        if version.games is not None and terms["game"] not in version.games:
            raise BotError(f"it does not play {terms['game']}")
        if problem := capacity.clock_problem(terms["clock"], terms["seats"], terms["options"]):
            raise BotError(problem)
        if kind == "ladder":
            await self._join(client, name, terms["game"], version)
        elif self._checked_in.get(name) != version:
            await client.check_in(name, deck=await self.deck_for(terms["game"], version))
            self._checked_in[name] = version

    async def _join(self, client: Client, ladder: str, game: str, version: Version) -> None:
        if self._joined.get(ladder) and ladder not in self._to_renew:
            return
        self._to_renew.discard(ladder)
        rest_ms = next(rest for matches, rest in _RESTS_MS if self._matches[ladder] >= matches)
        deck = await self.deck_for(game, version)
        # While the deck was chosen, the bot may have been withdrawn. Joining would enter it again.
        is_wanted = ladder in self._entries.ladders and self._not_before <= time.monotonic()
        if is_wanted and self._joined.get(ladder) != (rest_ms, deck):
            await client.join_ladder(ladder, deck=deck, rest_ms=rest_ms)
            self._joined[ladder] = (rest_ms, deck)


async def _leave(request: Awaitable[object]) -> None:
    """Leave a contest. A lasting refusal means that it is gone, or that a tournament has begun."""
    try:
        await request
    except Refusal as refusal:
        if is_temporary(refusal):
            raise
