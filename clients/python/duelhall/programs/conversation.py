"""Sends lines to a running program and waits for its answers, within a limit on charged time."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic

from duelhall.charged_time import ChargedTime
from duelhall.launcher import Exit, Launch, Launcher
from duelhall.packages import Build
from duelhall.programs.allowance import describe_timeout
from duelhall.programs.answers import Output, ProgramError, quote
from duelhall.streams import CappedLog

# How long a program may take to exit once its input has closed.
_EXIT_TIMEOUT_S = 1.0

# Nothing wakes us when a program reads.
_LOAD_POLL_S = 0.002

_COMMAND_NOT_FOUND = 127
_SEGMENTATION_FAULT = (-11, 139)


def python_command(mode: str, *arguments: str) -> Sequence[str]:
    """Return the command that runs a bot which is no program, through `python_program`."""
    return [sys.executable, "-P", "-m", "duelhall.python_program", mode, *arguments]


def without_folder(text: str, build: Build) -> str:
    """Return a text with the files of a build named as they are in its package."""
    return text.replace(f"{Path.resolve(build.folder)}{os.sep}", "")


class Conversation:
    """One run of a program. `log` gets its standard error, and so does `echo`."""

    def __init__(
        self,
        launcher: Launcher,
        launch: Launch,
        log: CappedLog,
        echo: Callable[[bytes], object] | None = None,
    ) -> None:
        self.process = launcher.start(launch)
        self._prints_own_answers = isinstance(launch.command, str)  # Else it is `python_command`.
        self.output = Output()
        self.streams = self.process.streams
        self._log, self._echo = log, echo
        self.streams.on_output, self.streams.on_log = self.output.add, self._on_log

    @property
    def is_loading(self) -> bool:
        """Whether the program has yet to begin reading its input, to print, or to end."""
        return not (self.output.unread or self.streams.has_begun_reading() or self.process.poll())

    def wait_while_loading(self, limit_s: float, wait_s: float) -> float:
        """Wait for up to `limit_s` of charged time or `wait_s` of real time. Return the charge."""
        time, charged_s, until = ChargedTime(self.process.root_pid), 0.0, monotonic() + wait_s
        while self.is_loading and (charged_s := time.update()) <= limit_s and monotonic() < until:
            self.streams.exchange(min(time.until_next_sample_s(), _LOAD_POLL_S))
        return charged_s

    def next_line(self, limit_s: float) -> tuple[str, float]:
        """Return the next line, and the time charged for it. Raise `ProgramError` without one."""
        time, charged_s = ChargedTime(self.process.root_pid), 0.0
        while (line := self.output.next_line()) is None:
            has_printed = self.streams.exchange(time.until_next_sample_s())
            if b"\n" in self.output.unread:
                continue
            if not has_printed and (end := self.process.poll()):
                self.streams.drain()
                if b"\n" not in self.output.unread:
                    raise self._death_error(end)
            elif (charged_s := time.update()) > limit_s:
                raise self._timeout_error(limit_s, time.mostly_slept)
        return line, charged_s

    def finish(self) -> None:
        """Close the program's input, and give it a moment to exit."""
        self.streams.close_input()
        time = ChargedTime(self.process.root_pid)
        while not self.process.poll() and time.update() < _EXIT_TIMEOUT_S:
            self.streams.exchange(time.until_next_sample_s())
        self.streams.drain()

    def close(self) -> None:
        self.process.kill()
        self.streams.close()

    def _on_log(self, data: bytes) -> None:
        self._log.add(data)
        if self._echo:
            self._echo(data)

    def _death_error(self, end: Exit) -> ProgramError:
        if end.broken_limit:
            return ProgramError("death", end.broken_limit)
        last_lines = [line.strip() for line in self._log.text().splitlines() if line.strip()]
        said = f"; its log ends with {quote(last_lines[-1])}" if last_lines else ""
        if end.code == _COMMAND_NOT_FOUND:
            return ProgramError("death", f"a command that it needs is not installed{said}")
        if end.code == 0:
            cause = "it exited before it answered; a program must read lines until its input closes"
            return ProgramError("death", cause + said)
        if end.code in _SEGMENTATION_FAULT and not self.streams.has_begun_reading():
            said += "; it had read nothing, so its static arrays may be over the limit on memory"
        return ProgramError("death", f"{end}{said}")

    def _timeout_error(self, limit_s: float, was_idle: bool) -> ProgramError:
        cause = describe_timeout(limit_s)
        if unfinished := self.output.unread.decode(errors="replace"):
            cause += f"; it printed {quote(unfinished)} with no newline after it"
        elif was_idle and self._prints_own_answers:
            cause += (
                ". It was idle, so if it has printed its move, then that was never flushed: "
                "flush standard output after each move"
            )
        return ProgramError("timeout", cause)
