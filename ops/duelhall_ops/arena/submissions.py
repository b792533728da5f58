"""An entrant of the arena, and the name of its account."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, count
from pathlib import PurePath

from duelhall.faults import Fault
from duelhall.jobs import Profile
from duelhall.packages import BotPackage, Build
from duelhall_ops.arena.lms import Student
from duelhall_protocol.messages import Deck
from duelhall_server.accounts.roster_files import Person


@dataclass(eq=False)
class Submission:
    """What one student handed in, or a built-in bot. Each stage of the arena fills in more."""

    file: str
    """The name of its file, folder or zip, as the standings show it."""

    package: BotPackage | None = None
    rejection: str = ""
    """Why it is left out, or empty if it plays."""

    student: Student | None = None
    """Who a learning platform says has handed it in."""

    is_yardstick: bool = False
    account: str = ""
    person: Person | None = None

    build: Build | None = None
    log: str = ""
    """What its build printed, and in a check its trial."""

    profile: Profile | None = None
    deck: str | Deck | None = None

    faults: int = 0
    first_fault: str = ""

    @property
    def title(self) -> str:
        """What a message calls it."""
        name = self.person.name if self.person else ""
        return f"{self.file!r} ({name})" if name else repr(self.file)

    def reject(self, error: Exception) -> None:
        """Leave it out. The cause does not repeat the name that stands beside it everywhere."""
        self.rejection = str(error).removeprefix(f"{self.file}: ")

    def count_fault(self, fault: Fault) -> None:
        self.faults += 1
        self.first_fault = self.first_fault or str(fault)


def entrants(submissions: Iterable[Submission]) -> list[Submission]:
    """Return the submissions that have not been left out."""
    return [submission for submission in submissions if not submission.rejection]


def name_accounts(submissions: Iterable[Submission]) -> None:
    """Give each submission an account name of its own. Bots see it, so it is not the roster's."""
    taken: set[str] = set()
    for submission in submissions:
        student = submission.student
        text = (student.name or student.login) if student else PurePath(submission.file).stem
        ascii_text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        best = re.sub("[^A-Za-z0-9_]+", "-", ascii_text).strip("-")[:26] or "bot"
        names = chain([best], (f"{best}-{number}" for number in count(2)))
        submission.account = next(name for name in names if name.lower() not in taken)
        taken.add(submission.account.lower())
