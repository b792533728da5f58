"""Runs a hosted bot's code: each match on the version that began it, and no process in between."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from duelhall import jobs, programs
from duelhall.errors import BotError
from duelhall.faults import Fault
from duelhall.launcher import LaunchError
from duelhall.online.executor import BotExecutor
from duelhall.online.program_executor import ProgramExecutor
from duelhall.packages import Build
from duelhall.positions import Position, is_seat_done
from duelhall_ops.runner.api import Version
from duelhall_ops.runner.context import BotContext
from duelhall_protocol.messages import Deck, State

log = logging.getLogger("duelhall_runner")

_MAX_RETRY_DELAY_S = 10


@dataclass
class _Match:
    seat: int
    is_resumed: bool
    """Whether its program starts in the middle of the match, without its earlier memory."""
    has_moved: bool = False
    unseen: list[State] = field(default_factory=list)
    """The states that have come before its program was made."""
    program: ProgramExecutor | None = None
    faults: list[Fault] = field(default_factory=list)
    """Those of the last move."""
    log: str = ""

    @property
    def has_failed(self) -> bool:
        return any(fault.loses for fault in self.faults)


@dataclass(eq=False)
class HostedExecutor(BotExecutor):
    """Plays one hosted bot's matches, and never resigns one for a failure of the machine.

    `live` returns the version that new matches get, and `build_of` the build of a version's label.
    `on_end` gets each match that the bot is done with.
    """

    context: BotContext
    live: Callable[[], Version]
    build_of: Callable[[str], Awaitable[Build]]
    on_end: Callable[[str], object]

    def __post_init__(self) -> None:
        self._host = self.context.host
        self._matches: dict[str, _Match] = {}
        self._ending: set[asyncio.Task[None]] = set()

    def observe(self, state: State) -> None:
        assert state["seat"] is not None
        if state["match"] in self._matches or not is_seat_done(state):
            match = self._matches.setdefault(
                state["match"], _Match(state["seat"], state["turn"] > 0)
            )
            if match.program:
                match.program.observe(state)
            else:
                match.unseen.append(state)

    async def read_profile(self) -> jobs.Profile:
        return jobs.Profile(self.live().games, self.live().label, learns=False)

    async def choose_deck(self, game: str) -> str | Deck | None:
        return await self.deck_of(self.live(), game)

    async def deck_of(self, version: Version, game: str) -> str | Deck | None:
        """Return the deck that a version chooses. Raise `BotError` if it fails to."""
        build = await self.build_of(version.label)
        if build.package.is_program:
            return build.package.manifest.deck
        try:
            async with self.context.choosing_deck:
                launcher = self._host.launcher
                return await asyncio.to_thread(programs.choose_deck, build, launcher, game)
        except (BotError, LaunchError) as error:
            await self._host.check()
            raise BotError(f"it cannot choose a deck: {error}") from None

    async def answer(self, position: Position) -> jobs.Answer:
        state = position.state
        match, restarts = self._matches[state["match"]], 0
        while not (answer := await self._try_to_answer(position, match)):
            self.note(state["match"], "the runner has failed, and starts the bot again")
            self._end_program(state["match"], match)
            match.is_resumed |= match.has_moved
            await asyncio.sleep(min(restarts, _MAX_RETRY_DELAY_S))
            restarts += 1
        match.has_moved = True
        counts = state["rated"] or "tournament" in state
        if match.has_failed and match.is_resumed and counts and state["clocks"]:
            # It may have failed only for want of its memory. The server aborts the match when a
            # hosted bot's clock runs out.
            self.note(state["match"], "it was started in mid-match, so this match will not count")
            self._end_program(state["match"], match)
            await asyncio.Future()
        return answer

    async def _try_to_answer(self, position: Position, match: _Match) -> jobs.Answer | None:
        """Return the bot's answer, or None if the machine may be why it has given none."""
        program = match.program or await self._create_program(position.state, match)
        match.faults.clear()
        try:
            answer = await program.answer(position)
        except (LaunchError, OSError) as error:
            await self._host.check()
            log.warning("match %s: %s; starting the bot again", position.state["match"], error)
            return None
        if match.has_failed:
            await self._host.check()
            # A service manager sends its signal to the bots' processes too.
            if self._host.is_stopping and match.faults[-1].kind == "death":
                return None
        return answer

    def note(self, match_id: str, text: str) -> None:
        """Add a line of the runner's own to a running match's log."""
        if match := self._matches.get(match_id):
            match.log += f"duelhall: {text}\n"

    def end_match(self, match: str) -> None:
        if ended := self._matches.pop(match, None):
            if ended.program:
                self._end_program(match, ended)
            else:
                self._add_log(ended, match, "")
            self.on_end(match)

    async def wait_until_idle(self) -> None:
        while self._ending:
            await asyncio.wait(self._ending)

    def close(self) -> None:
        """End the processes of all running matches, and leave those matches to be resumed."""
        for match_id, match in list(self._matches.items()):
            if match.program:
                match.program.close()
            self.end_match(match_id)

    async def _create_program(self, state: State, match: _Match) -> ProgramExecutor:
        match.program = ProgramExecutor(
            await self.build_of(state["version"]),
            self._host.launcher,
            on_fault=match.faults.append,
            on_log=partial(self._add_log, match),
            cores=self._host.cores,
        )
        while match.unseen:
            match.program.observe(match.unseen.pop(0))
        return match.program

    def _end_program(self, match_id: str, match: _Match) -> None:
        assert match.program
        program, match.program = match.program, None
        program.end_match(match_id)
        self._ending.add(ending := asyncio.create_task(program.wait_until_idle()))
        ending.add_done_callback(self._ending.discard)

    def _add_log(self, match: _Match, match_id: str, text: str) -> None:
        match.log += text
        self.context.send_log(match_id, match.seat, match.log)
