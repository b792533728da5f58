"""Plays one match with one process of a bot's program."""

import json
import math
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from random import Random

from duelhall.bot import Resign
from duelhall.faults import Fault
from duelhall.jobs import Answer
from duelhall.launcher import Launch, Launcher, LaunchError
from duelhall.packages import Build
from duelhall.positions import Position, is_seat_done
from duelhall.programs.allowance import (
    UNTIMED_TIMEOUT_S,
    Allowance,
    describe_slow_load,
    load_limit_s,
)
from duelhall.programs.answers import ProgramError, read_answer, unasked_error
from duelhall.programs.conversation import Conversation, python_command, without_folder
from duelhall.streams import CappedLog
from duelhall.watchdog import slow_after_s
from duelhall_protocol.messages import State

_encode = json.JSONEncoder(separators=(",", ":")).encode

# A program has loaded when it reads this start of its first line. The rest follows when it may
# think, so that its budget does not pass while it waits for a core.
_FIRST_BYTE = b"{"


class Program:
    """A bot's program in one match. It starts at its first move, and is frozen between moves.

    Any thread may call it. `load`, `answer` and `close` wait for one another.

    Args:
        timed: Whether a move over its budget is a fault.
        timeout_s: The charged time after which a move is given up. By default that is when a timed
            program has used up its reserve, or after `UNTIMED_TIMEOUT_S` if it is not timed.
        core: The one core that the program may use.
        echo: Called with what the program writes to standard error, as that arrives.
        keep_lines: Whether a fault's position has the match's `earlier` lines as its memory, so
            that `bot retry` can bring a new process to the same point.
    """

    def __init__(
        self,
        build: Build,
        launcher: Launcher,
        *,
        timed: bool = True,
        timeout_s: float | None = None,
        core: int | None = None,
        echo: Callable[[bytes], object] | None = None,
        keep_lines: bool = False,
    ) -> None:
        self.last_move_s = 0.0
        """The time that the last move was charged."""
        self._sent: list[str] | None = [] if keep_lines else None
        self._build, self._launcher, self._core, self._echo = build, launcher, core, echo
        self._timed = timed
        self._allowance = Allowance(timeout_s or (None if timed else UNTIMED_TIMEOUT_S))
        self._log = CappedLog()
        self._conversation: Conversation | None = None
        self._unsent: list[State] = []
        self._is_over = False
        self._awaits_first_line = False
        self._lock = threading.Lock()

    @property
    def log(self) -> str:
        """What the program has written to standard error, and its faults."""
        return without_folder(self._log.text(), self._build)

    @property
    def is_playing(self) -> bool:
        """Whether it has been asked for a move, so that it needs no `load`."""
        return bool(self._conversation) and not self._awaits_first_line

    def observe(self, state: State) -> None:
        """Queue a state that asks for no move. The program reads it when it is next woken."""
        self._unsent.append(state)

    def load(
        self, position: Position, report: Callable[[Fault], object], wait_s: float = math.inf
    ) -> bool:
        """Let the program load for up to `wait_s`, and freeze it. Return False if it needs more.

        `answer` does whatever is left of this, and treats a failure in the same way.
        """
        with self._lock:
            try:
                return self._is_over or self.is_playing or self._load(position, wait_s)
            except (ProgramError, LaunchError) as error:
                self._fail(error, position, report)
                return True

    def answer(self, position: Position, report: Callable[[Fault], object]) -> Answer:
        """Return the program's move. After a fault that loses, report it and resign.

        Raises:
            LaunchError: This machine has failed, and not the program. Another call starts afresh.
        """
        self.load(position, report)
        with self._lock:
            if self._is_over:
                return Answer(Resign(), None)
            try:
                answer, charged_s = self._ask(position)
            except (ProgramError, LaunchError) as error:
                self._fail(error, position, report)
                return Answer(Resign(), None)
        self.last_move_s = charged_s
        took_s = self._allowance.spend(position, charged_s)
        if self._timed and took_s > slow_after_s(position.budget):
            cause = f"a slow move: it took {charged_s * 1000:.0f} ms"
            cause += f", and its budget was {position.budget * 1000:.0f} ms"
            self._report(Fault("slow", "", cause, position), report)
        return answer

    def close(self) -> None:
        """End the program. If it has observed its last state, it first reads that and may exit."""
        with self._lock:
            with suppress(LaunchError):
                if self._conversation and self._unsent and is_seat_done(self._unsent[-1]):
                    self._send(self._conversation, budget_ms=0, rng_seed=0)
                    self._conversation.finish()
            self._is_over = True
            self._end_process()

    def kill(self) -> None:
        """End the program at once, with no fault. An `answer` that is under way resigns."""
        self._is_over = True
        if conversation := self._conversation:
            conversation.process.kill()

    def _load(self, position: Position, wait_s: float) -> bool:
        conversation = self._conversation or self._start(position)
        if sys.platform == "win32":
            return True
        limit_s = load_limit_s(position)
        left_s = limit_s - self._allowance.loaded_s
        conversation.process.resume()
        charged_s = conversation.wait_while_loading(left_s, wait_s)
        conversation.process.pause()
        self._allowance.loaded_s += charged_s
        if charged_s > left_s:
            raise ProgramError("timeout", describe_slow_load(limit_s))
        return not conversation.is_loading

    def _fail(
        self,
        error: ProgramError | LaunchError,
        position: Position,
        report: Callable[[Fault], object],
    ) -> None:
        """End the process. Report the program's fault, or raise the machine's."""
        self._end_process()
        if self._is_over:  # It was killed.
            return
        if isinstance(error, LaunchError):
            raise error
        self._is_over = True
        line, cause = (without_folder(text, self._build) for text in (error.line, error.cause))
        self._report(Fault(error.kind, line, cause, position), report)

    def _ask(self, position: Position) -> tuple[Answer, float]:
        conversation, is_first = self._conversation, self._awaits_first_line
        assert conversation
        unasked = None if is_first else conversation.output.next_line()
        self._unsent.append(position.state)
        # It fits the smallest integer type that a bot's author is likely to use.
        rng_seed = Random(position.seed).getrandbits(31)
        nodes = {} if position.nodes is None else {"nodes": position.nodes}
        budget_ms = max(1, round(position.budget * 1000))
        self._send(conversation, budget_ms=budget_ms, rng_seed=rng_seed, **nodes)
        if unasked is not None:  # Only now, so that the fault has all the lines that led to it.
            raise unasked_error(unasked)
        limit_s = self._allowance.limit_s(position)
        if is_first and sys.platform == "win32":
            limit_s += load_limit_s(position)  # There we cannot tell when it begins to read.
        line, charged_s = conversation.next_line(limit_s)
        conversation.process.pause()
        return read_answer(line, position.state["legal"]), charged_s

    def _start(self, position: Position) -> Conversation:
        manifest = self._build.package.manifest
        command = manifest.run or python_command("play", str(manifest.entry))
        rules = _encode(position.rules_document).encode()
        launch = Launch(command, self._build.folder, rules=rules, core=self._core)
        self._conversation = Conversation(self._launcher, launch, self._log, self._echo)
        self._conversation.streams.write(_FIRST_BYTE)
        self._awaits_first_line = True
        if self._is_over:  # It was killed while it started.
            self._conversation.process.kill()
        return self._conversation

    def _send(self, conversation: Conversation, **added: int) -> None:
        """Send the queued states with these fields added, and wake the program."""
        states, self._unsent = self._unsent, []
        lines = [_encode({**added, **state}) for state in states]
        if self._sent is not None:
            self._sent += lines
        data = ("\n".join(lines) + "\n").encode()
        conversation.streams.write(data[len(_FIRST_BYTE) :] if self._awaits_first_line else data)
        self._awaits_first_line = False
        conversation.process.resume()

    def _report(self, fault: Fault, report: Callable[[Fault], object]) -> None:
        outcome = "; resigning" if fault.loses else ""
        self._log.add(f"duelhall: turn {fault.position.state['turn']}: {fault}{outcome}\n".encode())
        if self._sent:
            memory = pickle.dumps({"earlier": self._sent[:-1]})
            fault = replace(fault, position=replace(fault.position, memory=memory))
        report(fault)

    def _end_process(self) -> None:
        conversation, self._conversation = self._conversation, None
        if conversation:
            conversation.close()
