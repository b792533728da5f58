"""Unpacks a zip of a whole class's submissions, which may be far larger than one bot's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from duelhall import DuelhallError
from duelhall.files import read_limited
from duelhall_ops.arena.lms import find_uploads
from duelhall_protocol.bot_archives import ArchiveError, ArchiveLimits, read_archive

LIMITS = ArchiveLimits(archive_bytes=512 * 2**20, unpacked_bytes=1024 * 2**20, files=50_000)


@contextmanager
def unpacked(archive: Path) -> Iterator[Path]:
    """Yield a temporary folder that has the zip's content, without any folder that wraps it."""
    try:
        data = read_limited(archive, LIMITS.archive_bytes, "a zip of submissions")
        files = read_archive(data, LIMITS, unwrap=False)
    except ArchiveError as error:
        raise DuelhallError(f"{archive}: {error}") from None
    with TemporaryDirectory(prefix="duelhall-arena-") as temporary:
        folder = Path(temporary)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        while len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
            if find_uploads(inside):
                break
            folder = inside[0]
        yield folder
