"""A bot's zip reads the same however it was made, or is refused with the cause."""

import io
import random
import stat
import struct
import warnings
import zipfile
import zlib

import pytest

from duelhall_protocol.bot_archives import (
    MAX_ARCHIVE_BYTES,
    MAX_FILES,
    ArchiveError,
    ArchiveLimits,
    read_archive,
    write_archive,
)

FILES = {"main.cpp": b"int main() {}", "data/book.txt": b"e2e4" * 100}


def zip_of(*members, method=zipfile.ZIP_DEFLATED):
    """Zip pairs of a name or a `ZipInfo` and a content. A name alone holds one byte."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # For a name that is there twice.
        for member in members:
            archive.writestr(*(member if isinstance(member, tuple) else (member, b"x")), method)
    return buffer.getvalue()


def with_mode(name, mode):
    member = zipfile.ZipInfo(name)
    member.external_attr = mode << 16
    return member, b"elsewhere"


def patched(data, offset, layout, value):
    """Change a field of the first record in the zip's directory."""
    data = bytearray(data)
    struct.pack_into(layout, data, data.index(b"PK\x01\x02") + offset, value)
    return bytes(data)


def under(folder):
    return [(folder + path, content) for path, content in FILES.items()]


def test_the_same_files_give_the_same_zip_and_read_back():
    data = write_archive(FILES)
    assert data == write_archive(dict(reversed(FILES.items())))
    assert read_archive(data) == FILES


@pytest.mark.parametrize(
    "members",
    [
        [("bot/", b""), *under("bot/"), "__MACOSX/bot/._main.cpp", "bot/.DS_Store", "bot/Icon\r"],
        [("./", b""), *under("./")],
        [(path.replace("/", "\\"), content) for path, content in [*under("b/"), ("b/e/", b"")]],
        [*under("hw1/My Bot (1)/"), "hw1/Thumbs.db", "desktop.ini"],
        under("target/"),
        [*under(""), ".env", "prod.env", ".git/config", "duelhall-faults/1.json", "duelhall.db"],
        [*under(""), "target/debug/bot", "build/CMakeCache.txt", "build/main.o", "a/__pycache__/b"],
        [*under("b/"), "b/env/pyvenv.cfg", with_mode("b/env/bin/python", stat.S_IFLNK)],
    ],
)
def test_wrapping_folders_and_litter_are_dropped(members):
    assert read_archive(zip_of(*members)) == FILES


def test_a_python_package_is_kept_whatever_its_name():
    names = ["bot.py", "target/__init__.py", "target/aim.py"]
    assert list(read_archive(zip_of(*names))) == names


def test_the_wrapping_folder_can_be_kept():
    assert read_archive(zip_of(*under("ada/")), unwrap=False) == dict(under("ada/"))


@pytest.mark.parametrize("raw", ["caf\u00e9".encode(), "cafe\u0301".encode(), b"caf\x82"])
def test_an_accent_reads_the_same_from_linux_macos_and_windows(raw):
    placeholder = "Q" * len(raw)
    assert list(read_archive(zip_of(placeholder).replace(placeholder.encode(), raw))) == ["café"]


def test_a_name_in_the_unicode_path_field_is_preferred():
    member, name = zipfile.ZipInfo("___"), "бот".encode()
    member.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(b"___")) + name
    assert list(read_archive(zip_of((member, b"")))) == ["бот"]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        (["../bot.py"], "leads outside"),
        (["a/../../bot.py"], "leads outside"),
        (["a\\..\\..\\bot.py"], "leads outside"),
        (["a/.. /bot.py"], "leads outside"),
        (["bot.py", "__MACOSX/../../x"], "leads outside"),
        (["/bot.py"], "absolute"),
        (["\\\\host\\share\\bot.py"], "absolute"),
        (["C:\\bot.py"], "absolute"),
        (["wrap/C:bot.py"], "absolute"),
        (["bot\x1b[2J.py"], r"'bot\\x1b\[2J.py' is not a valid name"),
        (["a/" * 32 + "b"], "too long"),
        (["a" * 256], "too long"),
        (["bot.py", "bot.py"], "two files"),
        (["a/b", "a\\b"], "two files"),
        (["a", "a/b/c"], "both a file and a folder"),
        ([with_mode("book", stat.S_IFLNK)], "'book' is a link"),
        ([with_mode("book", stat.S_IFCHR)], "a device"),
        ([".DS_Store"], "no files"),
        ([], "no files"),
    ],
)
def test_a_bad_entry_is_refused(members, cause):
    with pytest.raises(ArchiveError, match=cause):
        read_archive(zip_of(*members))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html>Sign in</html>", "not a zip"),
        (b"Rar!\x1a\x07", "RAR"),
        (write_archive(FILES)[:-30], "cut short"),
        (patched(write_archive(FILES), 8, "<H", 1), "encrypted"),
        (patched(write_archive(FILES), 16, "<I", 0), "damaged at 'data/book.txt'"),
        (patched(write_archive(FILES), 20, "<I", 10_000), "overlap"),
        (zip_of("bot.py", method=zipfile.ZIP_BZIP2), "Deflate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_zip_is_refused(data, cause):
    with pytest.raises(ArchiveError, match=cause):
        read_archive(data)


def test_each_limit_admits_its_own_value_and_no_more():
    data, size = write_archive(FILES), sum(map(len, FILES.values()))
    assert read_archive(data, ArchiveLimits(len(data), size, 2)) == FILES
    for limits, cause in [
        (ArchiveLimits(archive_bytes=len(data) - 1), "the zip is too large"),
        (ArchiveLimits(unpacked_bytes=size - 1), f"{size - 1} bytes unpacked"),
        (ArchiveLimits(files=1), "too many files"),
    ]:
        with pytest.raises(ArchiveError, match=cause):
            read_archive(data, limits)


def test_the_default_limits_are_those_of_a_bot():
    with pytest.raises(ArchiveError, match="16 MiB"):
        read_archive(bytes(MAX_ARCHIVE_BYTES + 1))
    with pytest.raises(ArchiveError, match="64 MiB unpacked"):
        read_archive(patched(zip_of("bot.py"), 24, "<I", 2**26 + 1))
    with pytest.raises(ArchiveError, match=str(MAX_FILES)):
        read_archive(zip_of(*map(str, range(MAX_FILES + 1)), method=zipfile.ZIP_STORED))


def test_litter_counts_only_when_there_is_far_too_much():
    limits = ArchiveLimits(files=2)
    assert read_archive(zip_of(*under(""), *(f".git/{n}" for n in range(18))), limits) == FILES
    with pytest.raises(ArchiveError, match="too many files"):
        read_archive(zip_of(*under(""), *(f".git/{n}" for n in range(19))), limits)


@pytest.mark.parametrize("declared", [10, 200_000])
def test_a_header_that_lies_about_the_size_is_refused(declared):
    data = patched(zip_of(("zeros", bytes(100_000))), 24, "<I", declared)
    with pytest.raises(ArchiveError, match="damaged"):
        read_archive(data)


def test_a_corrupted_zip_never_raises_anything_else_or_gives_other_contents():
    rng, refused = random.Random(0), 0
    for _ in range(1000):
        data = bytearray(write_archive(FILES))
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert set(read_archive(bytes(data)).values()) <= set(FILES.values())
        except ArchiveError:
            refused += 1
    assert 0 < refused < 1000
