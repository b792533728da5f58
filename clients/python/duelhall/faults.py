"""Describes what went wrong in a bot's move, logs it, and saves the position."""

import hashlib
import json
import logging
import os
import shlex
import subprocess
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from duelhall.positions import Position

log = logging.getLogger("duelhall")

DEFAULT_FOLDER = Path("duelhall-faults")

MAX_SAVED = 10
"""The most positions that one run saves for each kind of fault."""


@dataclass(frozen=True)
class Fault:
    """One failure of a bot in one position."""

    kind: Literal["exception", "illegal", "slow", "timeout", "death"]
    line: str
    """The author's line, as "FILE, line N". It is empty if none of their code was running."""

    cause: str
    position: Position

    @property
    def loses(self) -> bool:
        """Whether the bot resigns the match because of this fault."""
        return self.kind != "slow"

    def rewritten(self, rewrite: Callable[[str], str]) -> "Fault":
        """Return the fault with `rewrite` applied to its line and its cause."""
        return replace(self, line=rewrite(self.line), cause=rewrite(self.cause))

    def __str__(self) -> str:
        return f"{self.line}: {self.cause}" if self.line else self.cause


class FaultLog:
    """Logs one bot's faults, and saves the first position for each line and kind.

    A fault that loses a match is always logged. Further slow moves are only counted. `bot` is the
    bot as a command names it. Without a `folder`, nothing is saved.
    """

    def __init__(self, bot: str, folder: Path | None) -> None:
        self._bot = bot
        self._folder = folder
        self._lock = threading.Lock()
        self._saved_lines: dict[str, set[str]] = {}
        self._counts: Counter[str] = Counter()

    def report(self, fault: Fault) -> None:
        with self._lock:
            saved_lines = self._saved_lines.setdefault(fault.kind, set())
            is_new = fault.line not in saved_lines and len(saved_lines) < MAX_SAVED
            if is_new:
                saved_lines.add(fault.line)
            self._counts[fault.kind] += 1
            count = self._counts[fault.kind]
        state = fault.position.state
        text = f"match {state['match']}, turn {state['turn']}: {fault}"
        saved = f"\n  {self._save(fault, self._folder)}" if is_new and self._folder else ""
        if fault.loses:
            log.error("%s; resigning%s", text, saved)
        elif is_new:
            log.warning("%s%s", text, saved)
        elif str(count).rstrip("0") == "1":  # At each power of ten.
            log.warning("%d slow moves so far; the last was in %s", count, text)

    def _save(self, fault: Fault, folder: Path) -> str:
        """Save the position, and return the command that reproduces it, or why it is not saved."""
        # Imported here because it loads pydantic, which a worker process does without.
        from duelhall.position_files import MAX_BYTES, to_document

        summary = {"kind": fault.kind, "line": fault.line, "cause": fault.cause}
        document = to_document(fault.position, summary)
        content = json.dumps(document, indent=1).encode()
        if len(content) > MAX_BYTES:
            return f"the position is not saved: with its memory it is over {MAX_BYTES} bytes"
        # Named by content, so that no other file is replaced, and a repeated duel adds none.
        path = folder / f"{fault.kind}-{hashlib.sha256(content).hexdigest()[:8]}.json"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            return f"the position cannot be saved in {folder}: {error.strerror}"
        flags = ["--unpickle"] if "pickled_memory" in document else []
        return "to reproduce it: " + shell_command("bot", "retry", self._bot, str(path), *flags)


def shell_command(*arguments: str) -> str:
    """Return a `duelhall` command, quoted for this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["duelhall", *arguments])
