"""`python -m tests.promises.record` writes today's public surface to the snapshots.

It refuses a change that could break a program, unless `--breaking` says that it is meant.
"""

import json
import sys
from pathlib import Path

from tests.promises.surface import commands, python, wire, words
from tests.promises.surface.terms import SEPARATOR, find_breaks

SNAPSHOTS = Path(__file__).parent / "snapshots"
SURFACES = {
    "python": python.python,
    "commands": commands.commands,
    "settings": commands.settings,
    "http": wire.http,
    "socket": wire.socket,
    "words": words.words,
}
ADVICE_ON_A_BREAK = (
    "If the release's user docs show one of these, keep it, or break it only where users gain and "
    "put the upgrade step in CHANGELOG.md. Add no code just to keep an old form working. Then run "
    "`python -m tests.promises.record --breaking`."
)


def read(file):
    return json.loads(file.read_bytes())


def snapshot_text(surface):
    """Return a surface as JSON, with one place to a line."""
    lines = [
        f"{json.dumps(place)}: {json.dumps(surface[place], sort_keys=True)}"
        for place in sorted(surface, key=lambda place: place.split(SEPARATOR))
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def record(surfaces, folder, breaking=False):
    """Write the snapshots and return the breaks. With any break, write only if `breaking`."""
    files = {folder / f"{name}.json": describe() for name, describe in surfaces.items()}
    broken = [
        line for file in files if file.exists() for line in find_breaks(read(file), files[file])
    ]
    if breaking or not broken:
        for file, surface in files.items():
            file.write_text(snapshot_text(surface), "utf-8", newline="\n")
    return broken


if __name__ == "__main__":
    breaking = sys.argv[1:] == ["--breaking"]
    if broken := record(SURFACES, SNAPSHOTS, breaking):
        print(*broken, sep="\n")
        sys.exit(0 if breaking else f"Nothing is recorded. {ADVICE_ON_A_BREAK}")
