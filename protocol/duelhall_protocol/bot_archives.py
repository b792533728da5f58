"""Reads and writes the zip in which a bot's files travel, and says which files belong in one.

A zip is unpacked in memory, to a mapping from relative paths to bytes. Its paths have forward
slashes and stay inside the package, so the mapping is safe to write to a folder.
"""

import io
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import translate
from os.path import commonprefix
from typing import TypeVar

from duelhall_protocol.errors import DuelhallError

MAX_ARCHIVE_BYTES = 16 * 2**20
MAX_UNPACKED_BYTES = 64 * 2**20
MAX_FILES = 2000
MAX_PATH_BYTES = 512
MAX_NAME_BYTES = 255
MAX_DEPTH = 32

_LITTER_PATTERNS = (
    ".*",
    "*.env",
    "*.pyc",
    "*~",
    "__macosx",
    "__pycache__",
    "desktop.ini",
    "duelhall-faults",
    "duelhall.db*",
    "icon\r",
    "thumbs.db",
)
_LITTER = re.compile("|".join(map(translate, _LITTER_PATTERNS)), re.IGNORECASE)

# Cargo needs these hidden names to build from crates that come with the package.
_NOT_LITTER = frozenset({".cargo", ".cargo-checksum.json"})

# What marks a folder as a virtual environment, a cache or CMake's output, whatever it is called.
_GENERATED_FOLDER_MARKERS = frozenset(
    {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt"}
)

# Litter does not count towards the limit on files, but listing it takes time.
_ENTRIES_PER_FILE = 10

# Control characters, and the stand-ins for bytes that are not UTF-8.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

_DIRECTORY_RECORD = b"PK\x01\x02"
_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075

_OTHER_FORMATS = {
    b"Rar!": "a RAR archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"\x1f\x8b": "a gzip file",
}

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)

_T = TypeVar("_T")


class ArchiveError(DuelhallError):
    """A zip or a set of files was refused. The message names the cause."""


@dataclass(frozen=True)
class ArchiveLimits:
    """How much a zip may hold. The defaults are those for one bot."""

    archive_bytes: int = MAX_ARCHIVE_BYTES
    unpacked_bytes: int = MAX_UNPACKED_BYTES
    files: int = MAX_FILES

    def check(self, files: int, unpacked_bytes: int) -> None:
        """Raise `ArchiveError` if there are too many files, or too many bytes in them."""
        if files > self.files:
            raise ArchiveError(f"there are too many files; the limit is {self.files}")
        if unpacked_bytes > self.unpacked_bytes:
            limit = size_in_words(self.unpacked_bytes)
            raise ArchiveError(f"the files are too large; the limit is {limit} unpacked")


BOT_LIMITS = ArchiveLimits()


def read_archive(
    data: bytes, limits: ArchiveLimits = BOT_LIMITS, *, unwrap: bool = True
) -> dict[str, bytes]:
    """Return a zip's files by path, without litter and, if `unwrap`, without wrapping folders.

    Raises `ArchiveError` if the zip is unreadable or past a limit, or holds a link, a device or a
    path that leaves it.
    """
    with _open(data, limits) as archive:
        members = _members(archive.infolist())
        # No more is unpacked than a header declares, so these sums bound the real bytes.
        limits.check(len(members), sum(member.file_size for member in members.values()))
        if sum(member.compress_size for member in members.values()) > len(data):
            raise ArchiveError("the zip is damaged: its files overlap or are cut short")
        files = {path: _unpack(archive, path, member) for path, member in members.items()}
    if not files:
        raise ArchiveError("the zip holds no files, apart from any that are hidden or generated")
    return without_wrapping_folders(files) if unwrap else files


def write_archive(files: Mapping[str, bytes]) -> bytes:
    """Return a zip of the files. The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(files):
            member = zipfile.ZipInfo(path)
            member.create_system = 3  # Unix, even when this runs on Windows.
            mode = 0o755 if files[path].startswith(b"#!") else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(member, files[path], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def clean_paths(items: Iterable[tuple[str, _T]]) -> dict[str, _T]:
    """Return the items by path, sorted, with forward slashes and composed accents.

    Raises `ArchiveError` unless all the paths can be written as files inside one folder.
    """
    cleaned: dict[str, _T] = {}
    for name, item in items:
        path = "/".join(_split(name))
        if not path or _UNPRINTABLE.search(path):
            raise ArchiveError(f"{_quote(name)} is not a valid name for a file; rename it")
        if path in cleaned:
            raise ArchiveError(f"there are two files named {_quote(path)}")
        cleaned[path] = item
    for path in cleaned:
        while path := path.rpartition("/")[0]:
            if path in cleaned:
                raise ArchiveError(f"{_quote(path)} is both a file and a folder")
    return dict(sorted(cleaned.items()))


def without_wrapping_folders(files: Mapping[str, _T]) -> dict[str, _T]:
    """Return the files without the leading folders that all their paths share."""
    while len({path.partition("/")[0] for path in files}) == 1 and "/" in next(iter(files)):
        files = {path.partition("/")[2]: item for path, item in files.items()}
    return dict(files)


def is_litter(name: str) -> bool:
    """Return whether a file or folder of this name is hidden, secret or left behind by a tool."""
    return name not in _NOT_LITTER and _LITTER.match(name) is not None


def is_generated_folder(name: str, children: Collection[str]) -> bool:
    """Return whether a folder with these children is a virtual environment or a tool's output."""
    if name in ("target", "venv") and "__init__.py" not in children:
        return True
    return not _GENERATED_FOLDER_MARKERS.isdisjoint(children)


def size_in_words(size: int) -> str:
    """Return a limit as a message gives it, such as "16 MiB"."""
    return f"{size} bytes" if size % 2**20 else f"{size // 2**20} MiB"


def _open(data: bytes, limits: ArchiveLimits) -> zipfile.ZipFile:
    if len(data) > limits.archive_bytes:
        limit = size_in_words(limits.archive_bytes)
        raise ArchiveError(f"the zip is too large; the limit is {limit}")
    if data.count(_DIRECTORY_RECORD) > _ENTRIES_PER_FILE * limits.files:
        raise ArchiveError(f"there are too many files; the limit is {limits.files}")
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE:
        if data.startswith(b"PK"):
            raise ArchiveError("the zip is damaged or cut short; make it again") from None
        for signature, kind in _OTHER_FORMATS.items():
            if data.startswith(signature):
                raise ArchiveError(f"it is {kind}, not a zip; pack it as a zip") from None
        raise ArchiveError("it is not a zip" if data else "it is empty, and not a zip") from None


def _members(entries: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Return the entries that are files and not litter, by path."""
    files = []
    for entry in entries:
        parts = tuple(_split(name := _name_of(entry)))
        if not _is_folder(name, entry) and not any(map(is_litter, parts)):
            files.append((name, parts, entry))
    generated = _generated_folders([parts for _, parts, _ in files])
    return clean_paths(
        (name, entry)
        for name, parts, entry in files
        if not any(parts[:depth] in generated for depth in range(len(parts)))
    )


def _generated_folders(paths: list[tuple[str, ...]]) -> set[tuple[str, ...]]:
    python_packages = {parts[:-1] for parts in paths if parts[-1:] == ("__init__.py",)}
    # A folder that wraps everything is the bot's own, whatever it is called or holds.
    wrapping_depth = len(commonprefix(paths))  # noqa: RUF071 (it compares whole parts here)
    generated = set()
    for parts in paths:
        for depth in range(wrapping_depth + 1, len(parts)):
            folder, children = parts[:depth], [parts[depth]]
            if folder in python_packages:
                children.append("__init__.py")
            if is_generated_folder(folder[-1], children):
                generated.add(folder)
                break
    return generated


def _is_folder(name: str, entry: zipfile.ZipInfo) -> bool:
    return name.endswith(("/", "\\")) or stat.S_ISDIR(entry.external_attr >> 16)


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name, which `zipfile` reads as code page 437 unless it is marked UTF-8."""
    if not entry.flag_bits & _UTF8_FLAG:
        # Some archivers add the name in UTF-8, and macOS writes it so without saying.
        with suppress(UnicodeError):
            return (_unicode_path(entry.extra) or entry.filename.encode("cp437")).decode()
    return entry.filename


def _unicode_path(extra: bytes) -> bytes | None:
    """Return the name in Info-ZIP's Unicode Path field, where it follows a version and a CRC."""
    start = 0
    while start + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, start)
        if kind == _UNICODE_PATH_FIELD:
            return extra[start + 9 : start + 4 + size]
        start += 4 + size
    return None


def _split(name: str) -> list[str]:
    """Return the parts of a path. Raise `ArchiveError` if it leaves its folder on any system."""
    # PowerShell 5 separates folders with backslashes.
    path = unicodedata.normalize("NFC", name[: 4 * MAX_PATH_BYTES]).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if (parts and path.startswith("/")) or re.search("(^|/)[A-Za-z]:", path):
        raise ArchiveError(f"the path {_quote(name)} is absolute; it must stay inside the package")
    # Windows ignores the dots and spaces that end a name.
    if not all(part.rstrip(". ") for part in parts):
        raise ArchiveError(f"the path {_quote(name)} leads outside the package")
    encoded = path.encode(errors="replace")
    if (
        len(encoded) > MAX_PATH_BYTES
        or len(parts) > MAX_DEPTH
        or max(map(len, encoded.split(b"/"))) > MAX_NAME_BYTES
    ):
        raise ArchiveError(
            f"the path {_quote(name)} is too long; the limits are {MAX_PATH_BYTES} bytes, "
            f"{MAX_DEPTH} levels, and {MAX_NAME_BYTES} bytes for one name"
        )
    return parts


def _unpack(archive: zipfile.ZipFile, path: str, member: zipfile.ZipInfo) -> bytes:
    kind = stat.S_IFMT(member.external_attr >> 16)
    if kind == stat.S_IFLNK:
        raise ArchiveError(f"{_quote(path)} is a link; put the file itself in the zip")
    if kind not in (0, stat.S_IFREG):
        raise ArchiveError(f"{_quote(path)} is a device, a pipe or a socket, not a file")
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise ArchiveError("the zip is encrypted; make it again without a password")
    # With the other methods, `zipfile` puts no bound on what one read unpacks.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ArchiveError(
            f"{_quote(path)} has an unusual compression method; make the zip again with Deflate"
        )
    with suppress(*_DAMAGE), archive.open(member) as file:
        if len(content := file.read(member.file_size + 1)) == member.file_size:
            return content
    raise ArchiveError(f"the zip is damaged at {_quote(path)}; make it again")


def _quote(name: str) -> str:
    return repr(name if len(name) <= 100 else f"{name[:100]}...")
