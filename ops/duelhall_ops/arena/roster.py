"""Works out whose each submission is, from a class list. It never chooses between two people."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from duelhall import DuelhallError
from duelhall.files import read_limited
from duelhall_ops.arena.submissions import Submission
from duelhall_protocol import Refusal
from duelhall_protocol.code_pages import CodePage
from duelhall_server.accounts.roster_columns import same_heading
from duelhall_server.accounts.roster_files import (
    MAX_ROSTER_BYTES,
    Person,
    read_headings,
    read_roster_file,
)

# The words that students add to their name in a file's name.
_FILLER = re.compile(
    r"(my)?(bot|agent|player)|final|late|new|submission|(v|hw|lab|assignment|project)?\d{0,2}"
)
_MIN_DIGITS_OF_ID_IN_NAME = 4


@dataclass
class Attendance:
    """What a roster says about the submissions."""

    remarks: list[str] = field(default_factory=list)
    """A sentence for each submission that is in doubt, and for each person who has none."""

    absent: dict[Person, str] = field(default_factory=dict)
    """The people who have no submission, each with a note for the standings."""


class Roster:
    """The people in a roster file. `columns` has the headings that the user chose, by field."""

    def __init__(
        self, path: Path, columns: Mapping[str, str], code_page: CodePage | None = None
    ) -> None:
        self.path = path
        try:
            content = read_limited(path, MAX_ROSTER_BYTES, "a roster")
        except OSError as error:
            raise DuelhallError(f"cannot read {path}: {error.strerror}") from None
        file = read_roster_file(content, columns, code_page)
        self.report = file.report()
        self.people = list(file.people)
        self._by_id: defaultdict[str, set[Person]] = defaultdict(set)
        self._by_name: defaultdict[str, set[Person]] = defaultdict(set)
        other_ids = _platform_ids(content, columns, code_page)
        for person, row in file.people.items():
            ids = [person.reference, person.email, *other_ids[row.number]]
            for text in filter(None, [*ids, *(each.partition("@")[0] for each in ids)]):
                self._by_id["".join(_words(text))].add(person)
            for spelling in _spellings(person.name):
                self._by_name[spelling].add(person)

    def assign(self, submissions: Sequence[Submission]) -> Attendance:
        """Set `person` on each submission that is one person's beyond doubt."""
        candidates = {submission: self._candidates(submission) for submission in submissions}
        claims: defaultdict[Person, list[Submission]] = defaultdict(list)
        for submission, people in candidates.items():
            if len(people) == 1:
                claims[people[0]].append(submission)
        attendance = Attendance()
        for person, own in claims.items():
            files = " and ".join(repr(submission.file) for submission in own)
            if len({submission.student.key for submission in own if submission.student}) > 1:
                attendance.remarks.append(
                    f"{files} are from different students, who both match {_describe(person)}."
                )
                continue
            for submission in own:
                submission.person = person
            if len(own) > 1:
                attendance.remarks.append(f"{_describe(person)} has several rows: {files}.")
        for submission, people in candidates.items():
            if len(people) != 1:
                who = " or ".join(map(_describe, people))
                verdict = f"could be from {who}" if people else "matches nobody on the roster"
                attendance.remarks.append(f"{submission.file!r} {verdict}; it keeps its own name.")
        self._add_absent(attendance, candidates)
        return attendance

    def _add_absent(
        self, attendance: Attendance, candidates: Mapping[Submission, list[Person]]
    ) -> None:
        present = {submission.person for submission in candidates}
        for person in (person for person in self.people if person not in present):
            possible = [repr(each.file) for each, people in candidates.items() if person in people]
            note = f"may have handed in {' or '.join(possible)}" if possible else ""
            attendance.absent[person] = note = note or "has handed in nothing"
            attendance.remarks.append(f"{_describe(person)} {note}.")

    def _candidates(self, submission: Submission) -> list[Person]:
        """Return whose it may be. An id settles between namesakes, but not against a name."""
        if author := submission.person:
            ids = (author.reference, author.email)
            by_id = _look_up(self._by_id, ("".join(_words(text)) for text in ids))
            by_name = _look_up(self._by_name, _spellings(author.name))
        elif student := submission.student:
            by_id = _look_up(self._by_id, ["".join(_words(student.login))])
            by_name = _look_up(self._by_name, _spellings(student.name))
        else:
            by_id, by_name = self._match_file_name(submission.file)
        found = by_id & by_name or by_id | by_name
        return [person for person in self.people if person in found]

    def _match_file_name(self, file: str) -> tuple[set[Person], set[Person]]:
        """Return the people whose id, and those whose name, a file's or a folder's name holds."""
        words = _words(PurePath(file).stem)
        wholes = ["".join(_words(file)), "".join(words)]
        wholes.append("".join(word for word in words if not _FILLER.fullmatch(word)))
        by_id, by_name = (
            next(filter(None, (index.get(whole) for whole in wholes if whole)), set())
            for index in (self._by_id, self._by_name)
        )
        ids = [word for word in words if sum(map(str.isdigit, word)) >= _MIN_DIGITS_OF_ID_IN_NAME]
        ends = range(len(words) + 1)
        runs = ("".join(words[start:end]) for end in ends for start in range(end - 1))
        return by_id or _look_up(self._by_id, ids), by_name or _look_up(self._by_name, runs)


def _platform_ids(
    content: bytes, columns: Mapping[str, str], code_page: CodePage | None
) -> defaultdict[int, list[str]]:
    """Return by row the ids that platforms put in file names, which are not student numbers."""
    ids: defaultdict[int, list[str]] = defaultdict(list)
    with suppress(Refusal):
        found = read_headings(content, code_page)
        login = columns.get("login", found.columns.get("login"))
        for heading in found.headings:
            if heading == login or same_heading(heading, "ID"):
                reading = read_roster_file(content, {**columns, "id": heading}, code_page)
                for person, row in reading.people.items():
                    ids[row.number].append(person.reference)
    return ids


def _look_up(index: Mapping[str, set[Person]], keys: Iterable[str]) -> set[Person]:
    return {person for key in keys if key for person in index.get(key, ())}


def _spellings(name: str) -> set[str]:
    """Return a name's letters with each of its words first, as platforms differ in the order."""
    words = _words(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def _words(text: str) -> list[str]:
    """Return the runs of letters and digits, without case or accents."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _describe(person: Person) -> str:
    identifier = person.email or person.reference
    return f"{person.name} ({identifier})" if person.name and identifier else display_name(person)


def display_name(person: Person) -> str:
    return person.name or person.email or person.reference
