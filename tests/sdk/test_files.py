"""Reading files up to a limit, and replacing them atomically."""

import os
from pathlib import Path

import pytest

from duelhall import DuelhallError
from duelhall.deck_files import read_deck
from duelhall.files import write_atomically
from duelhall.loader import load_bot
from duelhall.position_files import read_position


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="it needs a file without an end")
@pytest.mark.parametrize(
    ("read", "limit"),
    [
        (read_deck, "a deck file is 65536 bytes"),
        (read_position, "a saved position is 67108864 bytes"),
        (lambda path: load_bot(str(path)), "a bot's file is 16777216 bytes"),
    ],
)
def test_an_endless_file_is_read_no_further_than_its_limit(tmp_path, read, limit):
    (path := tmp_path / "endless.py").symlink_to("/dev/zero")
    with pytest.raises(DuelhallError, match=limit):
        read(path)


@pytest.mark.parametrize(("private", "mode"), [(False, 0o644), (True, 0o600)])
def test_an_atomic_write_replaces_the_file_under_a_reader(tmp_path, private, mode):
    (path := tmp_path / "file").write_bytes(b"old")
    umask = os.umask(0o022)
    with path.open("rb") as reader:
        write_atomically(path, b"new", private=private)
        os.umask(umask)
        assert (reader.read(), path.read_bytes()) == (b"old", b"new")
    assert path.stat().st_mode & 0o777 == mode and list(tmp_path.iterdir()) == [path]


def test_a_failed_atomic_write_leaves_no_draft(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    with pytest.raises(IsADirectoryError):
        write_atomically(folder, b"new")
    assert list(tmp_path.iterdir()) == [folder]
