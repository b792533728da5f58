"""Recognises the names that learning platforms give to the files in a download of submissions."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

_CANVAS = re.compile(
    r"(?:(?P<name>[^\W_]\w*?)_)??(?P<late>(?:LATE|late)_)?(?P<user>\d+|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<number>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(
    r"(?P<name>.+)_(?P<user>\d+)_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
_BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<date>[^-]*\b\d{4}\b[^-]*?)(?: - (?P<file>.+))?"
)
_BLACKBOARD = re.compile(
    r"(?P<prefix>.+?_.+?)_attempt_(?P<date>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)

_YEAR_OR_DATE = re.compile(r"20[1-4]\d((0[1-9]|1[0-2])[0-3]\d)?")
_MONTH_AND_DAY = re.compile(r"(0[1-9]|1[0-2])[0-3]\d")
_COPY_NUMBER = re.compile(r"-\d{1,3}(?=\.[^.]+$|$)")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MAX_RECEIPT_BYTES = 64 * 1024


@dataclass(frozen=True)
class Student:
    """Whoever handed something in, as far as the platform's file names tell."""

    key: str
    """Tells namesakes apart. It is the platform's own, and need not be on a roster."""

    name: str
    login: str = ""
    """An id or a user name that a roster may have."""


@dataclass(frozen=True)
class Upload:
    """A file or folder that one student handed in."""

    path: Path
    student: Student
    name: str | None
    """The student's name for it. Empty for a folder of their files, and None for a receipt."""

    attempt: tuple[int, ...] | None = ()
    """The same for files handed in together, and greater for later ones. None if unknown."""

    number: int = 0
    """Canvas's id for the file, which is greater for a later one."""

    @property
    def unnumbered_name(self) -> str | None:
        """The name without the "-1" that Canvas adds when a student has used it before."""
        return _COPY_NUMBER.sub("", self.name) if self.name and self.number else self.name


def find_uploads(paths: Sequence[Path]) -> list[Upload]:
    """Return an upload for each of the paths that a learning platform has named."""
    found: dict[Path, Upload] = {}
    for recognise in (_moodle, _brightspace, _blackboard, _canvas):
        found |= {each.path: each for each in recognise([p for p in paths if p not in found])}
    return list(found.values())


def is_index(path: Path, uploads: Sequence[Upload]) -> bool:
    """Whether this is the page of contents that Brightspace adds to a download."""
    return bool(uploads) and path.name.lower() == "index.html"


def _matches(pattern: re.Pattern[str], paths: Sequence[Path]) -> dict[Path, re.Match[str]]:
    return {path: match for path in paths if (match := pattern.fullmatch(path.name))}


def _moodle(paths: Sequence[Path]) -> list[Upload]:
    return [
        Upload(
            path,
            Student(f"moodle {match['user']}", match["name"].strip("_ ")),
            (match["file"] or "") if match["kind"] == "file" else None,
        )
        for path, match in _matches(_MOODLE, paths).items()
    ]


def _brightspace(paths: Sequence[Path]) -> list[Upload]:
    return [
        Upload(
            path,
            Student(f"brightspace {match['user']}", match["name"]),
            match["file"] or ("" if path.is_dir() else f"bot{path.suffix}"),
            _brightspace_time(match["date"]),
        )
        for path, match in _matches(_BRIGHTSPACE, paths).items()
    ]


def _brightspace_time(text: str) -> tuple[int, ...] | None:
    """Read a time such as "Mar 1, 2027 517 PM" or "1 March 2027 1717"."""
    parts = re.match(
        r"(?P<day_and_month>.+?),? (?P<year>\d{4}),? (?P<hour>\d{1,2})[_.:]?(?P<minute>\d\d)"
        r"(?:\s*(?P<half>[ap])\.?m)?",
        text.lower(),
    )
    if not parts:
        return None
    day, month = (re.search(each, parts["day_and_month"]) for each in (r"\d+", "[a-z]{3}"))
    if not (day and month and month[0] in _MONTHS):
        return None
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "p")
    return int(parts["year"]), _MONTHS.index(month[0]), int(day[0]), hour, int(parts["minute"])


def _blackboard(paths: Sequence[Path]) -> list[Upload]:
    matches = _matches(_BLACKBOARD, paths)
    prefixes = sorted({match["prefix"] for match in matches.values()})
    # Both the assignment's title and a user name may have underscores, but all share the title.
    title = min(prefixes, default="").rpartition("_")[0]
    while title and not all(prefix.startswith(f"{title}_") for prefix in prefixes):
        title = title.rpartition("_")[0]
    students: dict[str, Student] = {}
    original_names: dict[str, str] = {}
    for prefix in prefixes:
        login = prefix[len(title) + 1 :] if title else prefix.rpartition("_")[2]
        students[prefix] = Student(f"blackboard {prefix}", login, login)
    for path, match in matches.items():
        if not match["file"]:
            receipt, prefix = _read_receipt(path), match["prefix"]
            if signed := re.search(r"^Name: *(.+) \((\S+)\)\s*$", receipt, re.MULTILINE):
                students[prefix] = replace(students[prefix], name=signed[1], login=signed[2])
            listed = re.findall(r"Original filename: ([^/\\\n]+)\n\s*Filename: (.+)", receipt)
            original_names |= {stored.strip(): original.strip() for original, stored in listed}
    return [
        Upload(
            path,
            students[match["prefix"]],
            match["file"] and original_names.get(path.name, match["file"]),
            tuple(map(int, match["date"].split("-"))),
        )
        for path, match in matches.items()
    ]


def _read_receipt(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        return ""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(_MAX_RECEIPT_BYTES)
    except OSError:
        return ""  # The file names alone are enough.


def _canvas(paths: Sequence[Path]) -> list[Upload]:
    """Recognise Canvas's names. Ordinary names can have their form, so more evidence is needed."""
    matches = _matches(_CANVAS, paths)
    uploads = [
        Upload(
            path,
            Student(f"canvas {match['name']} {match['user']}", match["name"] or "", match["user"]),
            match["file"],
            (bool(match["late"]),),
            int(match["number"] or 0),
        )
        for path, match in matches.items()
    ]
    numbers = Counter((each.student, each.number) for each in uploads if each.number)
    ordinary = {student for (student, _), count in numbers.items() if count > 1}
    late = {each.student for each in uploads if each.attempt == (True,)}
    likely = [
        each
        for each in uploads
        if each.student not in ordinary and (each.student in late or _has_ids(matches[each.path]))
    ]
    has_several_students = len({each.student.name or each.student.key for each in likely}) > 1
    has_resubmission = len({(each.student, each.unnumbered_name) for each in likely}) < len(likely)
    return likely if late or has_several_students or has_resubmission else []


def _has_ids(match: re.Match[str]) -> bool:
    """Whether the numbers in a name look like Canvas's ids, and not like a date or a version."""
    user, number = match["user"], match["number"] or "100"
    date = _YEAR_OR_DATE.fullmatch(user)
    if date and (date[1] or _MONTH_AND_DAY.fullmatch(number)):
        return False
    return len(user) > 1 and len(number) > 2 and "0" not in (user[0], number[0])
