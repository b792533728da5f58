"""Reads the files of one submission, and makes them a package with the shared helpers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from duelhall import BotError
from duelhall.packages import BotPackage, is_bot_file, package_from_files, read_folder
from duelhall.packages.detection import BOT_SUFFIXES
from duelhall.packages.folders import read_files
from duelhall.packages.manifest import MANIFEST_NAME
from duelhall.packages.python_bots import python_bot_files
from duelhall.packages.sources import suffix_of
from duelhall.packages.toolchains import SOURCE_SUFFIXES
from duelhall_protocol.bot_archives import ArchiveError, clean_paths, read_archive

Files: TypeAlias = Mapping[str, bytes]

CODE_SUFFIXES = (*BOT_SUFFIXES, *SOURCE_SUFFIXES)


@contextmanager
def as_bot_errors() -> Iterator[None]:
    """Turn a failure to read a submission into a `BotError`, which leaves out only that one."""
    try:
        yield
    except ArchiveError as error:
        raise BotError(str(error)) from None
    except OSError as error:
        raise BotError(f"it cannot be read: {error.strerror}") from None


def read_entry(path: Path, name: str) -> Files:
    """Return a file under `name`, or a folder's files below it. Raise `BotError`.

    An empty `name` puts a folder's files at the top.
    """
    with as_bot_errors():
        if path.is_symlink():
            raise BotError("it is a link, and those are not followed; put a copy in its place")
        if path.is_dir():
            return _read_folder(path, name)
        [content] = read_files(path.resolve().parent, [path.resolve()]).values()
        return clean_paths([(name or path.name, content)])


def _read_folder(path: Path, name: str) -> Files:
    try:
        return clean_paths((f"./{name}/{key}", data) for key, data in read_folder(path).items())
    except BotError as error:
        raise BotError(str(error).removeprefix(f"{path}: ")) from None


def read_submission(path: Path) -> Files:
    """Return the files of a submission that is one file, folder or zip. Raise `BotError`."""
    if not (path.is_dir() or path.is_symlink() or is_code_or_zip(path.name)):
        raise BotError(
            "it is not a .py or .rules file, a program's source, a folder or a zip"
            + "; to share it with every bot, begin its name with _" * (not is_document(path.name))
        )
    return with_zip_opened(read_entry(path, ""))


def with_zip_opened(files: Files) -> Files:
    """If the only code among the files is one zip, return them with its content in its place."""
    code = [name for name in files if is_code_or_zip(name)]
    if len(code) != 1 or not is_zip(code[0]):
        return files
    with as_bot_errors():
        others = {name: content for name, content in files.items() if name != code[0]}
        return others | read_archive(files[code[0]])


def package_of(name: str, files: Files, shared: Files) -> BotPackage:
    """Return the package of a submission's files, with the shared ones. Raise `BotError`."""
    if not files:
        raise BotError("it is an empty folder, apart from any hidden or generated files")
    return _own_package(name, files, shared).with_files(shared)


def _own_package(name: str, files: Files, shared: Files) -> BotPackage:
    [first, *others] = files
    if not others and suffix_of(first) in CODE_SUFFIXES and first != MANIFEST_NAME:
        return package_from_files(name, files, entry=first)
    try:
        return package_from_files(name, files)
    except BotError:
        # A bot whose class extends a shared one can be told only with that in view.
        with suppress(BotError):
            own = [path for path in python_bot_files({**shared, **files}) if path in files]
            if len(own) == 1 and MANIFEST_NAME not in files:
                return package_from_files(name, files, entry=own[0])
        raise


def is_bot(path: str, content: bytes) -> bool:
    """Whether a file is a bot, a manifest or a zip, as opposed to a helper or data."""
    return is_zip(path) or path.rpartition("/")[2] == MANIFEST_NAME or is_bot_file(path, content)


def is_code_or_zip(name: str) -> bool:
    return suffix_of(name) in (*CODE_SUFFIXES, ".zip")


def is_document(name: str) -> bool:
    """Whether a file is a report or the like, which is for the teacher and not for a bot."""
    return suffix_of(name) in (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx")


def is_zip(name: str) -> bool:
    return suffix_of(name) == ".zip"
