"""Runs a bot package online, with one process for each match and none between matches."""

import asyncio
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import TypeVar

from duelhall import jobs, programs
from duelhall.faults import Fault
from duelhall.launcher import Launcher
from duelhall.online.executor import BotExecutor
from duelhall.online.workload import move_budget_s
from duelhall.packages import Build
from duelhall.positions import Position, is_seat_done
from duelhall.programs import Program
from duelhall.supervisor import core_numbers
from duelhall_protocol.messages import Deck, State

T = TypeVar("T")

# A program loads beside the bot that is thinking for this long, which is enough for most.
_LOAD_BESIDE_S = 1.0

# After that it takes turns on the core, and so costs the others no more than a bot that thinks.
_LOAD_TURN_S = 0.2

_SIDE_THREADS = 2


class Core:
    """A thread in which bots think one at a time, and the core that they are bound to, if any."""

    def __init__(self, number: int | None) -> None:
        self.number = number
        self.matches: dict[str, list[int]] = {}
        """The seats of each match whose programs are on it."""
        self._thread = ThreadPoolExecutor(1, "core")
        self._side_threads = ThreadPoolExecutor(_SIDE_THREADS, "beside-core")

    def run(self, function: Callable[..., T], *args: object) -> asyncio.Future[T]:
        """Call a function in its turn, while no other bot thinks."""
        return asyncio.get_running_loop().run_in_executor(self._thread, function, *args)

    def run_beside(self, function: Callable[..., T], *args: object) -> asyncio.Future[T]:
        """Call a function that takes about a second at most, and keep no thinking bot waiting."""
        return asyncio.get_running_loop().run_in_executor(self._side_threads, function, *args)


class Cores:
    """Shares `count` cores among matches, so that every bot thinks on a whole one, and only one.

    All bots of a match get the same core, because in most games they take turns. Where they move at
    once, they think one after another, and none is charged for its wait.
    """

    def __init__(self, count: int) -> None:
        numbers = core_numbers()
        random.SystemRandom().shuffle(numbers)  # Two runners should not both prefer the first.
        self._cores = [Core(numbers[index % len(numbers)]) for index in range(count)]

    def __len__(self) -> int:
        return len(self._cores)

    def acquire(self, match: str, seat: int) -> Core:
        core = min(self._cores, key=lambda core: (match not in core.matches, len(core.matches)))
        core.matches.setdefault(match, []).append(seat)
        return core

    def release(self, core: Core, match: str, seat: int) -> None:
        core.matches[match].remove(seat)
        if not core.matches[match]:
            del core.matches[match]


@dataclass
class _Seat:
    number: int
    program: Program
    core: Core
    last_turn: int = -1
    is_thinking: bool = False


def _shared_budget_s(position: Position, core: Core) -> float:
    """Return a move's budget, lowered if need be so that all who share the core stay in time.

    The server's clocks run while a bot waits for the core, so the last to think pays for them all.
    """
    state = position.state
    movers, clock, clocks = state.get("movers", ()), state.get("clock"), state["clocks"]
    # A rival elsewhere must not be able to lower the budget by running its own clock down.
    here = [seat for seat in movers if seat in core.matches.get(state["match"], ())]
    if (sharing := len(here)) < 2 or not clock or not clocks:
        return position.budget
    shortest_ms, for_all_ms = min(clocks[seat] for seat in here), 1000 * position.budget * sharing
    return move_budget_s(shortest_ms, clock["increment_ms"], for_all_ms) / sharing


@dataclass(eq=False)
class ProgramExecutor(BotExecutor):
    """The `BotExecutor` of a built package.

    `build` may be replaced at any time, and running matches keep theirs. `on_fault` gets each
    fault, and `on_log` gets a match's id and the bot's log once its process has ended. Both are
    called on the event loop. `timeout_s`, `echo` and `keep_lines` are those of `Program`.
    """

    build: Build
    launcher: Launcher
    _: KW_ONLY
    on_fault: Callable[[Fault], object]
    on_log: Callable[[str, str], object]
    cores: Cores | None = None
    timeout_s: float | None = None
    echo: Callable[[bytes], object] | None = None
    keep_lines: bool = False

    def __post_init__(self) -> None:
        self._seats: dict[str, _Seat] = {}
        self._closing: dict[asyncio.Future[None], Program] = {}

    async def read_profile(self) -> jobs.Profile:
        return await asyncio.to_thread(programs.read_profile, self.build, self.launcher)

    async def choose_deck(self, game: str) -> str | Deck | None:
        return await asyncio.to_thread(programs.choose_deck, self.build, self.launcher, game)

    async def answer(self, position: Position) -> jobs.Answer:
        seat, faults = self._seat(position.state), list[Fault]()
        seat.is_thinking, seat.last_turn = True, position.state["turn"]
        if not seat.program.is_playing:
            load = partial(seat.program.load, position, faults.append)
            is_loaded = await seat.core.run_beside(load, _LOAD_BESIDE_S)
            while not is_loaded:
                is_loaded = await seat.core.run(load, _LOAD_TURN_S)
        position = replace(position, budget=_shared_budget_s(position, seat.core))
        answer = await seat.core.run(seat.program.answer, position, faults.append)
        seat.is_thinking = False
        for fault in faults:
            self.on_fault(fault)
        return answer

    def observe(self, state: State) -> None:
        """Pass on the first state of each turn, and the last of all. `answer` passes on its own."""
        is_last = is_seat_done(state)
        if is_last and state["match"] not in self._seats:
            return
        seat = self._seat(state)
        if not state["legal"] and (is_last or state["turn"] > seat.last_turn):
            seat.last_turn = state["turn"]
            seat.program.observe(state)

    def end_match(self, match: str) -> None:
        if not (seat := self._seats.pop(match, None)):
            return
        if seat.is_thinking:
            seat.program.kill()
        if self.cores:
            self.cores.release(seat.core, match, seat.number)
        closing = seat.core.run_beside(seat.program.close)
        self._closing[closing] = seat.program
        closing.add_done_callback(lambda _: self.on_log(match, self._closing.pop(closing).log))

    async def wait_until_idle(self) -> None:
        """Wait until the programs of ended matches have exited, and `on_log` has their logs."""
        while self._closing:
            await asyncio.wait(self._closing)

    def close(self) -> None:
        for match, seat in list(self._seats.items()):
            seat.program.kill()
            self.end_match(match)

    def _seat(self, state: State) -> _Seat:
        match, number = state["match"], state["seat"]
        assert number is not None
        if match not in self._seats:
            core = self.cores.acquire(match, number) if self.cores else Core(None)
            program = Program(
                self.build,
                self.launcher,
                timeout_s=self.timeout_s,
                core=core.number,
                echo=self.echo,
                keep_lines=self.keep_lines,
            )
            self._seats[match] = _Seat(number, program, core)
        return self._seats[match]
