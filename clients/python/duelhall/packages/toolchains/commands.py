"""What the languages share: finding sources, and writing commands for this machine's shell."""

import os
import re
import shlex
import subprocess
from collections.abc import Mapping
from typing import TypeAlias

from duelhall.packages.sources import code_of, is_library, is_test, with_suffix

Files: TypeAlias = Mapping[str, bytes]

# This name is unlikely to be that of one of the package's own files.
EXECUTABLE = "duelhall-bot.exe" if os.name == "nt" else "duelhall-bot"
RUN_EXECUTABLE = f".{os.sep}{EXECUTABLE}"


def files_matching(files: Files, suffixes: tuple[str, ...], pattern: re.Pattern[str]) -> list[str]:
    """Return the sources whose code, outside comments and strings, matches a pattern."""
    return [path for path in with_suffix(files, *suffixes) if pattern.search(code_of(files[path]))]


def other_sources(files: Files, suffixes: tuple[str, ...], main: str) -> list[str]:
    """Return the sources besides `main`, without tests unless `main` is named like one itself."""
    return [
        path
        for path in with_suffix(files, *suffixes)
        if path != main and not is_library(path) and (is_test(main) or not is_test(path))
    ]


def file_argument(path: str) -> str:
    """Return a path in a form that no tool takes for an option, or for a file of options."""
    return path if path[0].isalnum() else f"./{path}"


def command(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
