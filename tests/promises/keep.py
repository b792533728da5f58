"""`python -m tests.promises.keep` stores this version's database and files.

Every later version is then tested on opening them.
"""

import asyncio
import json
import logging
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from duelhall_server.db.copies.backups import back_up
from duelhall_server.db.schema import metadata
from duelhall_terminal.sign_in import guest_token
from tests.promises.keeping import database, filling, reading, writing
from tests.promises.keeping.comparing import HASHES, KEPT, hashes
from tests.support.server import Server


async def keep(folder, scratch):
    """Write a filled database and a file of each format to `folder`, with what they read as."""
    writing.write_files(files := folder / "files")
    async with Server(f"sqlite:///{scratch}/filling.db", **filling.SETTINGS) as server:
        await asyncio.to_thread(guest_token, server.url, folder / "guests.json")
        await filling.fill(server, files)
        await writing.write_exports(server, files)
        stored = metadata.tables.keys() - database.INTERNAL_TABLES
        empty = [name for name in stored if not server.sql(f"SELECT * FROM {name}")]
        assert not empty, f"filling.py puts no row in {empty}"
        back_up(server.engine, folder / database.FILE)
    # It stands for the server's own database, wherever a test puts it, and not for a backup.
    with closing(sqlite3.connect(folder / database.FILE)) as db, db:
        db.execute("DELETE FROM policies WHERE name = 'origin'")
    _write_json(folder / "tokens.json", server.tokens)
    async with database.serving(database.copy_of(folder, scratch), server.tokens) as server:
        asked = await database.questions(server)
        _write_json(folder / "answers.json", await database.answers(server, asked))
    copy = shutil.copytree(files, scratch / "files")
    found = {name: reading.contents(copy / name) for name in reading.names_in(files)}
    _write_json(folder / "contents.json", found)
    _write_json(folder / HASHES, hashes(folder))


def _write_json(file, entries):
    """Write a JSON object with one entry to a line."""
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8", newline="\n")


if __name__ == "__main__":
    if (target := KEPT / version("duelhall")).exists():
        sys.exit(f"{target} exists, and what a release has stored is never made again")
    logging.disable(logging.WARNING)  # Saving a position reports its made-up fault.
    with tempfile.TemporaryDirectory() as temporary:
        (draft := Path(temporary, "draft")).mkdir()
        asyncio.run(keep(draft, Path(temporary)))
        shutil.copytree(draft, target)
