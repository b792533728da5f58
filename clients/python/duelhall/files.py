"""Reads a file up to a size limit, and replaces a file atomically."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from duelhall_protocol import DuelhallError


def read_limited(
    path: Path, max_bytes: int, what: str, error_type: type[DuelhallError] = DuelhallError
) -> bytes:
    """Return a file's content, or raise `error_type` if it is longer than `max_bytes`.

    `what` names the kind of file in the error's message.
    """
    # A pipe or a device has no size to check beforehand.
    with path.open("rb") as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise error_type(f"{path}: the limit on {what} is {max_bytes} bytes")
    return content


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """Replace a file's content, as `open_atomically` does."""
    with open_atomically(path, private=private) as file:
        file.write(content)


@contextmanager
def open_atomically(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Replace a file, so that a reader or a crash finds the old content or the new, never a part.

    With `private`, only the file's owner can read it, from its first byte on.
    """
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
