"""`python -m tests.promises.record` adds to the snapshots. It never drops a promise."""

import json
import sys
from pathlib import Path

from tests.promises.surface import commands, python, wire, words
from tests.promises.surface.terms import STEP, breaks

SNAPSHOTS = Path(__file__).parent / "snapshots"
SURFACES = {
    "python": python.python,
    "commands": commands.commands,
    "settings": commands.settings,
    "http": wire.http,
    "socket": wire.socket,
    "words": words.words,
}


def read(file):
    return json.loads(file.read_bytes())


def text_of(surface):
    """A line to a place."""
    lines = [
        f"{json.dumps(place)}: {json.dumps(surface[place], sort_keys=True)}"
        for place in sorted(surface, key=lambda place: place.split(STEP))
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def record(surfaces, folder):
    """Returns the breaks. If there are any, it has written nothing."""
    files = {folder / f"{name}.json": describe() for name, describe in surfaces.items()}
    broken = [line for file in files if file.exists() for line in breaks(read(file), files[file])]
    if not broken:
        for file, surface in files.items():
            file.write_text(text_of(surface), "utf-8", newline="\n")
    return broken


if __name__ == "__main__":
    if broken := record(SURFACES, SNAPSHOTS):
        sys.exit("\n".join(["Nothing is recorded, as these break a promise:", *broken]))
