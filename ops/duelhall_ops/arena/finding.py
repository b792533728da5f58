"""Reads the submissions in a folder or a zip into packages. None of their code runs."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from duelhall import BotError, DuelhallError
from duelhall_ops.arena import bot_files, layout
from duelhall_ops.arena.attempts import choose_files
from duelhall_ops.arena.config import Announce, ArenaConfig
from duelhall_ops.arena.downloads import unpacked
from duelhall_ops.arena.ladder_index import read_ladder_index
from duelhall_ops.arena.lms import Upload, find_uploads, is_index
from duelhall_ops.arena.results import DATABASE_NAME
from duelhall_ops.arena.sharing import Shared, read_shared
from duelhall_ops.arena.submissions import Submission
from duelhall_protocol.bot_archives import is_litter
from duelhall_server.accounts.roster_files import Person


def find_submissions(
    config: ArenaConfig, announce: Announce, *, is_check: bool
) -> list[Submission]:
    """Return the submissions by name, including those that cannot be read.

    For a check, a folder may be one student's bot. Otherwise it is that only with a `bot.toml`.
    """
    source = config.source.resolve()
    is_zip = bot_files.is_zip(source.name) and source.is_file()
    try:
        if not (is_zip or source.is_dir()):
            helpers = _split(source.parent, config)[1]
            return [_read(source, read_shared(helpers, config.own_paths, announce))]
        with unpacked(source) if is_zip else nullcontext(source) as folder:
            entries, helpers = _split(folder, config)
            if layout.has_manifest(entries):
                # In a tournament's folder, it is one that a student has handed in by itself.
                is_one_bot = is_check or not layout.has_several_bots(entries)
            else:
                is_one_bot = is_check and layout.is_one_bot(entries)
            if is_one_bot:
                announce(f"{source.name!r} is read as one bot.")
                helpers = _split(source.parent, config)[1]
                return [_read(source, read_shared(helpers, config.own_paths, announce))]
            return _read_class(entries, read_shared(helpers, config.own_paths, announce), announce)
    except OSError as error:
        raise DuelhallError(f"cannot read {config.source}: {error.strerror}") from None


def _split(folder: Path, config: ArenaConfig) -> tuple[list[Path], list[Path]]:
    """Return what may be submissions in a folder, and what may be shared helpers."""
    paths = [
        path
        for path in sorted(folder.iterdir())
        if not (path.name.startswith(".") or is_litter(path.name))
        and (path.is_symlink() or path.resolve() not in config.own_paths)
    ]
    entries = [path for path in paths if not path.name.startswith("_")]
    return entries, [path for path in paths if path not in entries]


def _read_class(entries: Sequence[Path], shared: Shared, announce: Announce) -> list[Submission]:
    uploads = find_uploads(entries)
    by_student: defaultdict[str, list[Upload]] = defaultdict(list)
    for upload in uploads:
        by_student[upload.student.key].append(upload)
    submissions = [_read_uploads(own, shared, announce) for own in by_student.values()]
    uploaded = {upload.path for upload in uploads}
    authors: dict[str, Person] = {}
    for path in (path for path in entries if path not in uploaded and not is_index(path, uploads)):
        if (index := read_ladder_index(path)) is not None:
            authors = index
        elif any(path.glob(DATABASE_NAME)) and any(path.glob("logs")):
            announce(f"{path.name!r} is no submission: it holds an earlier arena's results.")
        else:
            submissions.append(_read(path, shared))
    for submission in submissions:
        submission.person = authors.get(submission.file)
    return sorted(submissions, key=lambda submission: submission.file)


def _read(path: Path, shared: Shared) -> Submission:
    submission = Submission(path.name)
    try:
        files = bot_files.read_submission(path)
        submission.package = bot_files.package_of(path.name, files, shared.for_submission(files))
    except BotError as error:
        submission.reject(error)
    return submission


def _read_uploads(uploads: Sequence[Upload], shared: Shared, announce: Announce) -> Submission:
    """Return the one submission that a student's files on a learning platform come to."""
    submission = Submission(uploads[-1].path.name, student=uploads[-1].student)
    try:
        choice = choose_files(uploads)
        submission.file = choice.main.path.name
        for old in choice.replaced:
            announce(f"{old.path.name!r} is replaced by a later upload.")
        files = bot_files.with_zip_opened(choice.files)
        submission.package = bot_files.package_of(
            submission.file, files, shared.for_submission(files)
        )
    except BotError as error:
        submission.reject(error)
    return submission
