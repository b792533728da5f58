"""Keeps one hosted bot online, as its assignment from the server changes."""

import asyncio
import logging
import secrets
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, NamedTuple

from duelhall.client import Client
from duelhall.errors import BotError, Disconnected
from duelhall.launcher import LaunchError
from duelhall.online.matches import Matches
from duelhall.packages import Build
from duelhall.positions import is_seat_done
from duelhall.reconnect import ReconnectingClient
from duelhall_ops.runner.api import Assignment, Version
from duelhall_ops.runner.capacity import Capacity
from duelhall_ops.runner.challenges import HostedChallenges, is_ladder_match
from duelhall_ops.runner.contests import Contests, Entries
from duelhall_ops.runner.context import BotContext
from duelhall_ops.runner.executor import HostedExecutor
from duelhall_ops.runner.host import HostError
from duelhall_ops.runner.trials import describe_failure
from duelhall_protocol import DuelhallError, Refusal
from duelhall_protocol.messages import Deck, Message, State

log = logging.getLogger("duelhall_runner")

_RESTART_DELAY_S = 2
_REBUILD_DELAY_S = 60


class _Hello(NamedTuple):
    """What a connection has told the server. A change takes a new connection."""

    version: Version
    capacity: Capacity


class HostedBot:
    """One bot's connection, matches and entries. It holds a process only during a match."""

    def __init__(self, assignment: Assignment, context: BotContext) -> None:
        self._assignment = assignment
        self._versions = {version.label: version for version in assignment.versions}
        self._context = context
        self._http = context.http.with_token(assignment.token)
        self._updated = asyncio.Event()
        self._problems_changed = asyncio.Event()
        self._benching = ""
        self._reported: str | None = ""
        """The problem that the server has, or None if a restart may have made it forget one."""
        self._hello: _Hello | None = None
        """What the next connection will say."""
        self._sent_hello: _Hello
        self._client: Client | None = None
        self._matches: Matches | None = None
        self._contests = Contests(self._http, self._deck_for, self._problems_changed.set)
        self._challenges = HostedChallenges(context, self._deck_for, self._resign_idle)
        self._executor = HostedExecutor(
            context, lambda: self._sent_hello.version, self._build_of, self._challenges.release
        )

    @property
    def match_count(self) -> int:
        return len(self._matches or ())

    def update(self, assignment: Assignment) -> None:
        """Take up the server's latest word, and any change of the runner's own."""
        self._assignment = assignment
        self._versions |= {version.label: version for version in assignment.versions}
        self._updated.set()
        self._updated = asyncio.Event()

    async def run(self) -> None:
        """Play until cancelled, and start afresh after any failure. Raise only `HostError`."""
        while True:
            try:
                await self._play()
            except* HostError as failures:
                raise failures.exceptions[0] from None
            except* DuelhallError as failures:
                log.warning("%s starts afresh: %s", self._assignment.name, failures.exceptions[0])
            except* Exception:
                log.exception("%s has met a bug in the runner", self._assignment.name)
            await asyncio.sleep(_RESTART_DELAY_S)

    async def _play(self) -> None:
        self._connection = ReconnectingClient(self._connect)
        try:
            async with asyncio.TaskGroup() as self._tasks:
                self._matches = Matches(
                    self._connection,
                    self._http,
                    self._executor,
                    self._tasks.create_task,
                    self._context.capacity.move_ms,
                    secrets.randbits(64),
                    learns=False,
                )
                self._start(self._report_problems())
                await self._follow_assignment(self._matches)
        finally:
            self._matches = self._hello = None
            self._executor.close()
            await self._executor.wait_until_idle()

    def _start(self, job: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        return self._tasks.create_task(job)

    async def _follow_assignment(self, matches: Matches) -> None:
        while True:
            applying = self._start(self._apply_assignment(matches))
            await self._updated.wait()
            applying.cancel()

    async def _apply_assignment(self, matches: Matches) -> None:
        """Build the live version while any earlier one plays on, and then connect with it."""
        version = await self._version(self._assignment.version)
        await self._build_of(version.label)
        earlier, self._hello = self._hello, _Hello(version, self._context.capacity)
        matches.move_ms = self._context.capacity.move_ms
        self._contests.update(self._entries(version))
        if not earlier:
            self._start(self._stay_connected())
        elif self._client and self._sent_hello != self._hello:
            self._start(self._client.close())
        if earlier and earlier.version != version:
            self._contests.on_new_version()

    def _entries(self, live: Version) -> Entries:
        assignment = self._assignment
        ladders = [] if self._context.host.is_stopping else assignment.ladders
        return Entries(
            ladders=dict.fromkeys(ladders, live),
            tournaments={
                name: self._versions[assignment.frozen.get(name, live.label)]
                for name in assignment.tournaments
            },
            is_paused=assignment.paused,
        )

    async def _version(self, label: str) -> Version:
        """Return a version by its label. A match's state may name one before the poll lists it."""
        while label not in self._versions:
            await self._updated.wait()
        return self._versions[label]

    async def _build_of(self, label: str) -> Build:
        """Return a version's build. If it cannot be built here, ask for another runner."""
        while True:
            version = await self._version(label)
            try:
                return await self._context.builds.get(version)
            except (BotError, LaunchError, OSError) as error:
                await self._context.host.check()
                verdict = describe_failure(error).model_copy(update={"verdict": "unable"})
            log.warning("%s cannot be built here: %s", self._assignment.name, verdict.problem)
            await self._context.api.report_verdict(version, verdict)
            with suppress(TimeoutError):
                async with asyncio.timeout(_REBUILD_DELAY_S):
                    await self._updated.wait()

    async def _stay_connected(self) -> None:
        """Connect again even when refused, so that the programs of running matches live on."""
        while True:
            try:
                await self._connection.run(self._serve)
            except (Disconnected, Refusal) as error:
                # Most often its token has ended, and the next poll no longer lists it.
                log.debug("%s is offline: %s", self._assignment.name, error)
            await asyncio.sleep(_RESTART_DELAY_S)

    def _connect(self) -> Client:
        assert self._hello
        version, capacity = self._sent_hello = self._hello
        machine: dict[str, str | int] = {"id": self._context.machine_id, "seats": capacity.seats}
        return Client(
            self._context.url,
            self._assignment.token,
            version=version.label,
            games=version.games,
            machine=machine,
        )

    async def _serve(self, client: Client) -> None:
        assert self._matches is not None
        if self._sent_hello != self._hello:  # It has changed while this client connected.
            return
        self._client, self._benching = client, ""
        self._reported = "" if self._reported == "" else None
        self._matches.on_reconnect()
        entering = self._start(self._contests.keep_entered(client, self._sent_hello.capacity))
        try:
            async for message in client:
                self._receive(client, message)
        finally:
            self._client = None
            entering.cancel()
            self._challenges.on_disconnect()

    def _receive(self, client: Client, message: Message) -> None:
        if message["type"] == "state":
            self._on_state(message)
        elif message["type"] == "draw_offers":
            assert self._matches is not None
            self._matches.on_draw_offers(message)
        elif message["type"] == "challenged":
            self._start(self._challenges.answer(client, message, self._sent_hello.version.games))
        elif message["type"] == "challenge_closed":  # Another who was challenged may have declined.
            self._challenges.release(message["challenge"])
        elif message["type"] == "notice" and message["code"] == "dismissed":
            self._contests.on_dismissed()
        elif message["type"] == "notice" and message["code"] in ("benched", "unbenched"):
            self._benching = message["message"] if message["code"] == "benched" else ""
            self._problems_changed.set()

    def _on_state(self, state: State) -> None:
        assert self._matches is not None
        if state["seat"] is not None and not is_seat_done(state):
            self._challenges.on_state(state)
            if state["match"] not in self._matches and is_ladder_match(state):
                self._contests.on_ladder_match(state["ladder"])
        self._matches.on_state(state)

    def _resign_idle(self, match: str) -> None:
        async def resign() -> None:
            with suppress(Refusal):
                await self._connection.call_with_retry(lambda client: client.resign(match))

        self._executor.note(match, "the opponent was idle and the seat was needed; resigning")
        self._start(resign())

    async def _deck_for(self, game: str, version: Version | None = None) -> str | Deck | None:
        """Return the deck of a version, which by default is the one that is connected."""
        games = (await self._http.request("GET", "/games"))["games"]
        if not any(each["id"] == game and each["has_decks"] for each in games):
            return None
        return await self._executor.deck_of(version or self._sent_hello.version, game)

    async def _report_problems(self) -> None:
        """Keep the owner told of what holds the bot back."""
        while await self._problems_changed.wait():
            self._problems_changed.clear()
            problem = "; ".join(filter(None, [self._benching, *self._contests.problems]))
            if problem != self._reported:
                self._reported = problem
                with suppress(Disconnected, Refusal):
                    await self._context.api.report_problem(self._assignment, problem)
