"""Go, built with `go build`."""

import posixpath
import re

from duelhall.packages.manifest import Manifest
from duelhall.packages.toolchains.commands import (
    EXECUTABLE,
    RUN_EXECUTABLE,
    Files,
    command,
    files_matching,
    other_sources,
)

SUFFIXES = (".go",)

_MAIN = re.compile(r"\bfunc\s++main\s*+\(")

# Go refuses or passes over a file with a name like "-bot.go", "_bot.go" or "bot_test.go".
_SAFE_NAME = re.compile(r"[A-Za-z0-9][\w .-]*(?<!_test)\.go")


def main_files(files: Files) -> list[str]:
    return files_matching(files, SUFFIXES, _MAIN)


def manifest(files: Files, main: str) -> Manifest:
    """Compile the main file with those beside it. With a go.mod, they may import sub-folders."""
    folder, name = posixpath.split(main)
    mains = set(main_files(files))
    others = [
        path
        for path in other_sources(files, SUFFIXES, main)
        if posixpath.dirname(path) == folder and path not in mains
    ]
    first = main if _SAFE_NAME.fullmatch(name) else posixpath.join(folder, "duelhall-main.go")
    # Go wants the folder spelt in the same way for every file.
    arguments = [f"./{path}" for path in (first, *others)]
    return Manifest(
        build=command("go", "build", "-buildvcs=false", "-o", EXECUTABLE, *arguments),
        run=RUN_EXECUTABLE,
        added_files={} if first == main else {first: files[main]},
    )
