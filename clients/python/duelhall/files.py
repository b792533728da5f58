"""Reads a file up to a limit. A pipe or a device has no size to check beforehand."""

from pathlib import Path

from duelhall_protocol import DuelhallError


def read_within(
    path: Path, most: int, what: str, failure: type[DuelhallError] = DuelhallError
) -> bytes:
    with path.open("rb") as file:
        content = file.read(most + 1)
    if len(content) > most:
        raise failure(f"{path}: the limit on {what} is {most} bytes")
    return content
